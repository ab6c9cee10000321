description: Sponsor reads and inserted advertisements in podcasts, from what is said.
extends: chapters
choose:
  by: language
  presets: {en: null, "*": ads_multilingual}
learners:
  cue_terms: {spread: 1.25}
  openings:
    reads: [cue_terms, label_terms, label_odds, pacing, lulls, punctuation, cohesion, lexical_cohesion]
    spread: 1.25
    width: 32
    members: 1
    epochs: 10
    dropout: 0.5
tolerance: 5
decoder:
  durations: {tolerance: 5, shortest: 5, lean: 1.5, switch: 7}
