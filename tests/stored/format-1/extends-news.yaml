extends: news
folds: 2
learners:
  label_terms: {most: 200}
  label_odds: {members: 1, width: 4, dilations: [1, 2], components: 3, rate: 0.02}
  cue_terms: {most: 200}
  openings:
    reads: [cue_terms, label_odds, pacing, lulls, turns, lexical_cohesion]
    members: 2
    width: 6
    dilations: [1, 3]
    rate: 0.02
