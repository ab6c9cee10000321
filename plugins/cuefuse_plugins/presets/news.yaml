description: Stories and commercial breaks in broadcast news, from what is said, heard and seen.
choose:
  by: language
  presets: {en: null, "*": news_multilingual}
extractors:
  stills: {shortest: 3}
  screen_text: false
learners:
  label_terms: {}
  label_odds:
    reads: [label_terms, pacing, lulls, punctuation, cohesion, lexical_cohesion, embeddings]
    members: 1
  cue_terms: {}
  openings:
    reads: [cue_terms, label_terms, label_odds, pacing, lulls, punctuation, turns, cohesion, lexical_cohesion, embeddings]
candidates: {starts: [sentences], merge: 0}
tolerance: 5
neighbours: 0
folds: 3
fusion:
  late:
    branches:
      words:
        columns: [{track: openings, measure: value}]
        classifier: logistic
        dropout: 0
decoder:
  durations: {tolerance: 5, labels: [label_odds]}
titlers: [headline, phrases, plain]
