description: Stories and commercial breaks in broadcast news, from what is said, heard and seen.
extends: hsu2003
choose:
  by: language
  presets: {en: null, "*": news_multilingual}
extractors:
  screen_text: false
  speech: {quick: true}
  # Cuts are put on their frame where a story or a break may start. Elsewhere they are estimated.
  worth_seeing: {share: 0.13}
  changes: {rate: 1}
  stills: {every: 5, apart: 3}
fast:
  whisper: {over: worth_hearing, beam: 1, model: openai/whisper-tiny}
  speakers: false
  worth_seeing: {share: 0.1}
  stills: {every: 8}
learners:
  label_terms: {}
  label_odds:
    # The log-odds that each sentence is a commercial.
    use: fusion
    track: label_odds
    modality: words
    candidates: {spans: sentences}
    fusion:
      early:
        columns:
          - {track: label_terms, measure: first}
          - {track: pacing, measure: first}
          - {track: lulls, measure: first}
          - {track: punctuation, measure: first}
          - {track: cohesion, measure: first}
          - {track: lexical_cohesion, measure: first}
          - {track: embeddings, measure: first}
        components: 32
        unreliable: [lulls, punctuation, embeddings]
        dropout: 1
        classifier:
          network: {members: 1, epochs: 5, dropout: 0.5}
    # A sentence's own terms are added again, so that short spans are not blurred away.
    plus: label_terms
  # A host's read is nothing like a spot, so the learners of `sponsor_reads` run too, under other names.
  sponsor_terms: {use: label_terms, track: sponsor_terms}
  sponsor_odds:
    use: fusion
    track: sponsor_odds
    modality: words
    candidates: {spans: sentences}
    fusion:
      early:
        columns:
          - {track: sales_talk, measure: first}
          - {track: sponsor_terms, measure: first}
          - {track: pacing, measure: first}
          - {track: cohesion, measure: first}
          - {track: lexical_cohesion, measure: first}
        unreliable: [sponsor_terms]
        dropout: 0.3
        classifier:
          network: {members: 3, epochs: 12, dropout: 0.2, noise: 0.3}
  jingle: {labels: [jingle]}
  familiar: {}
  commercial:
    fusion:
      early:
        columns:
          - {track: music, measure: share, window: {around: 2.5}, weight: 1.4, resting: 0.25}
          - {track: music, label: speech over music, measure: share, window: {around: 2.5}, weight: 1.4, resting: 0.25}
          - {track: commercial_signs, column: loudness, measure: value, weight: 0.8}
          - {track: commercial_signs, column: cut_rate, measure: value, weight: 0.8}
          - {track: commercial_signs, column: spot_lengths, measure: value, weight: 1.5}
          - {track: commercial_signs, column: black_frames, measure: value, weight: 1.2}
          - {track: logo, measure: share, window: {around: 1.5}, weight: -2, resting: 0.5}
          - {track: anchor, measure: share, weight: -2.5}
          - {track: sports, measure: share, weight: -1}
          - {track: repeats, measure: share, weight: 1.5}
          - {track: familiar, measure: share, weight: 3}
  breaks: {words: label_odds, reads: sponsor_odds, known: familiar}
  cue_terms: {}
candidates: {starts: [sentences, shots], ends: [significant_pauses], merge: 2.5}
tolerance: 5
neighbours: 0
folds: 3
fusion:
  late:
    branches:
      hsu2003:
        # The published predicates and weights. `resting` is how often each is true.
        columns:
          - {track: anchor, measure: starts, window: [-1, 1.5], weight: 0.4771, resting: 0.07}
          - {track: significant_pauses, outside: commercial, window: {around: 1}, weight: 0.7471, resting: 0.35}
          - {track: pauses, longer_than: 2.0, window: {after: 2.5}, weight: 0.2434, resting: 0.03}
          - {track: significant_pauses, longer_than: 0.5, value_above: 1.0, window: {around: 1}, weight: 0.7947, resting: 0.25}
          - {track: talk, window: [-0.5, -0.25], weight: -0.3566, resting: 0.6}
          - {track: talk, measure: starts, window: {around: 1}, weight: 0.3734, resting: 0.42}
          - {track: commercial, measure: starts, window: [15, 20], weight: 1.0782, resting: 0.01}
          - {track: talk, measure: ends, window: {after: 2.5}, weight: -0.4127, resting: 0.17}
          - {track: anchor, measure: share, window: {after: 5}, at_least: 0.1, weight: 0.7251, resting: 0.25}
          - {track: pauses, longer_than: 0.25, window: {around: 1}, weight: 0.0939, resting: 0.55}
      words:
        candidates: {starts: [sentences]}
        reach: 0
        columns:
          - {track: cue_terms, measure: value}
          - {track: label_terms, measure: value}
          - {track: pacing, measure: value}
          - {track: lulls, measure: value}
          - {track: punctuation, measure: value}
          - {track: cohesion, measure: value}
          - {track: lexical_cohesion, measure: value}
          # A teaser comes shortly before a break.
          - {track: commercial, measure: starts, window: [5, 12]}
          - {track: commercial, measure: starts, window: [12, 25]}
          - {track: commercial, measure: starts, window: [25, 45]}
        # Many captions lack these, so most rows are shown a second time without some of them.
        unreliable: [lulls, punctuation]
        dropout: 0.67
        balance: 0
        classifier:
          network: {members: 4, spread: 0.25, epochs: 7, dropout: 0.3}
      marks:
        # A captioner's >>> opens a story.
        columns: [{track: caption_marks, value_above: 2.5, window: {around: 0.5}, weight: 3}]
        classifier: maxent
      signs:
        # Stated, not published: a true predicate adds twice its weight to the log-odds. Training on media refits them.
        columns:
          - {track: anchor, measure: starts, window: {around: 1.5}, weight: 1.1, resting: 0.03}
          - {track: shots, measure: starts, window: {around: 1}, weight: 0.2, resting: 0.3}
          - {track: black, window: {around: 1}, weight: 0.5, resting: 0.02}
          - {track: picture_novelty, measure: value, above: 0.95, weight: 0.3, resting: 0.25}
          - {track: sports, measure: ends, window: {around: 1}, weight: 0.25, resting: 0.01}
          - {track: faces, measure: change, window: {around: 3}, above: 0.6, weight: 0.1, resting: 0.05}
          - {track: sound_novelty, measure: value, above: 0.45, weight: 0.2, resting: 0.3}
          - {track: silence, longer_than: 0.4, window: {around: 1}, weight: 0.1, resting: 0.3}
          - {track: jingle, window: {around: 1.5}, weight: 0.5}
          - weight: 0.2
            resting: 0.07
            any:
              - {track: music, measure: starts, window: {around: 1.5}}
              - {track: music, measure: ends, window: {around: 1.5}}
          - weight: 0.25
            resting: 0.01
            any:
              - {track: repeats, measure: starts, window: {around: 1.5}}
              - {track: repeats, measure: ends, window: {around: 1.5}}
        classifier: maxent
    # Pauses count little here, since the words' branch already sees them as gaps.
    stated:
      hsu2003: {weight: 0.15}
decoder:
  # A new channel is harder than the training folds, so it asks a little more of each boundary.
  durations: {detail: -0.25, shortest: 7, lean: 1, switch: 3, least: 0.5, labels: [commercial_odds, label_odds]}
titlers: [headline, written, plain]
