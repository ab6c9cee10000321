description: Stories and commercial breaks in broadcast news, from what is said, heard and seen.
extends: hsu2003
choose:
  by: language
  presets: {en: null, "*": news_multilingual}
extractors:
  screen_text: false
fast:
  whisper: {over: worth_hearing}
learners:
  label_terms: {}
  label_odds:
    reads: [label_terms, pacing, lulls, punctuation, cohesion, lexical_cohesion, embeddings]
    members: 1
    epochs: 10
  # It moves from before the words' learners to after them.
  commercial: false
  breaks: {use: commercial, words: label_odds}
  cue_terms: {}
  openings:
    reads: [cue_terms, label_terms, pacing, lulls, punctuation, cohesion, lexical_cohesion]
    epochs: 12
candidates: {starts: [sentences, shots], ends: [significant_pauses], merge: 2.5}
tolerance: 5
neighbours: 0
folds: 3
fusion:
  late:
    branches:
      hsu2003:
        candidates: {starts: [shots], ends: [significant_pauses], merge: 2.5}
      words:
        candidates: {starts: [sentences]}
        reach: 0
        columns: [{track: openings, measure: value}]
        classifier: logistic
        dropout: 0
      marks:
        # A captioner's >>> opens a story.
        columns: [{track: caption_marks, value_above: 2.5, window: {around: 0.5}}]
        classifier:
          maxent: {weights: [3.0]}
    # Branches that training has no evidence for count this much. The list is how often each predicate is true.
    stated:
      hsu2003: {weight: 0.5, resting: [0.1, 0.3, 0.05, 0.2, 0.5, 0.3, 0, 0.3, 0.3, 0.6]}
decoder:
  durations: {tolerance: 5, shortest: 5, labels: [commercial_odds, label_odds]}
titlers: [headline, phrases, plain]
