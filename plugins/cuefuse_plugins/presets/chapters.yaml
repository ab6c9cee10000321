description: Chapters and sponsor reads in podcasts, lectures and meetings, from what is said.
choose:
  by: language
  presets: {en: null, "*": chapters_multilingual}
learners:
  label_terms: {}
  label_odds:
    reads: [label_terms, pacing, lulls, punctuation, cohesion, lexical_cohesion, embeddings]
    sharpen: label_terms
    components: 64
    width: 48
    dropout: 0.6
  cue_terms: {spread: 3.75}
  openings:
    reads: [cue_terms, pacing, lulls, punctuation, turns, cohesion, lexical_cohesion, embeddings]
    spread: 3.75
    width: 56
    dropout: 0.3
    hiding: 0.25
candidates: {starts: [sentences], merge: 0}
tolerance: 15
neighbours: 0
folds: 3
fusion:
  early:
    columns: [{track: openings, measure: value}]
    classifier: logistic
    dropout: 0
decoder:
  durations: {tolerance: 15, shortest: 10, labels: [label_odds], lean: 0.5, switch: 6, pauses: pauses}
fast:
  whisper: {over: worth_hearing, beam: 1, model: openai/whisper-tiny}
