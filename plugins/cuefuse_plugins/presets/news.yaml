description: Stories and commercial breaks in broadcast news, from what is said, heard and seen.
extends: hsu2003
choose:
  by: language
  presets: {en: null, "*": news_multilingual}
extractors:
  screen_text: false
fast:
  whisper: {over: worth_hearing, beam: 1, model: openai/whisper-tiny}
  stills: {every: 8}
learners:
  label_terms: {}
  label_odds:
    reads: [label_terms, pacing, lulls, punctuation, cohesion, lexical_cohesion, embeddings]
    sharpen: label_terms
    members: 1
    epochs: 10
    dropout: 0.5
  jingle: {labels: [jingle]}
  familiar: {}
  # It moves from before the words' learners to after them.
  commercial: false
  breaks: {use: commercial, words: label_odds, familiar: familiar}
  cue_terms: {}
  openings:
    reads: [cue_terms, label_terms, pacing, lulls, punctuation, cohesion, lexical_cohesion]
    epochs: 12
    members: 4
    dropout: 0.3
    hiding: 0.2
candidates: {starts: [sentences, shots], ends: [significant_pauses], merge: 2.5}
tolerance: 5
neighbours: 0
folds: 3
fusion:
  late:
    branches:
      words:
        candidates: {starts: [sentences]}
        reach: 0
        columns:
          - {track: openings, measure: value}
          # A teaser comes shortly before a break.
          - {track: commercial, measure: starts, window: [5, 12]}
          - {track: commercial, measure: starts, window: [12, 25]}
          - {track: commercial, measure: starts, window: [25, 45]}
        classifier: logistic
        dropout: 0
      marks:
        # A captioner's >>> opens a story.
        columns: [{track: caption_marks, value_above: 2.5, window: {around: 0.5}}]
        classifier:
          maxent: {weights: [3.0]}
      signs:
        # Stated, not published: a true predicate adds twice its weight to the log-odds. Training on media refits them.
        columns:
          - {track: anchor, measure: starts, window: {around: 1.5}}
          - {track: shots, measure: starts, window: {around: 1}}
          - {track: black, window: {around: 1}}
          - {track: picture_novelty, measure: value, above: 0.95}
          - {track: sports, measure: ends, window: {around: 1}}
          - {track: faces, measure: change, window: {around: 3}, above: 0.6}
          - {track: motion, measure: change, window: {around: 3}, below: -0.02}
          - {track: sound_novelty, measure: value, above: 0.45}
          - {track: speaker_changes, window: {around: 1}}
          - {track: silence, longer_than: 0.4, window: {around: 1}}
          - {track: jingle, window: {around: 1.5}}
          - any:
              - {track: music, measure: starts, window: {around: 1.5}}
              - {track: music, measure: ends, window: {around: 1.5}}
          - any:
              - {track: repeats, measure: starts, window: {around: 1.5}}
              - {track: repeats, measure: ends, window: {around: 1.5}}
          - {track: loudness, measure: change, window: {around: 3}, above: 4}
          - {track: rapidity, measure: change, window: {around: 6}, above: 0.7}
        classifier:
          maxent: {weights: [0.7, 0.2, 0.5, 0.3, 0.25, 0.1, 0.05, 0.2, 0.15, 0.1, 0.5, 0.2, 0.25, 0.05, 0.05]}
    # Branches that training has no evidence for count this much. The list is how often each predicate is true.
    # Pauses count little here, since the words' branch already sees them as gaps.
    stated:
      hsu2003: {weight: 0.15, resting: [0.07, 0.35, 0.03, 0.25, 0.6, 0.42, 0.01, 0.17, 0.25, 0.55]}
      signs: {resting: [0.03, 0.3, 0.02, 0.25, 0.01, 0.05, 0.25, 0.3, 0.13, 0.3, 0, 0.07, 0.01, 0.45, 0.2]}
decoder:
  # A new channel is harder than the training folds, so it asks a little more of each boundary.
  durations: {tolerance: 5, detail: -0.25, shortest: 7, lean: 1, switch: 3, labels: [commercial_odds, label_odds]}
titlers: [headline, phrases, plain]
