description: Sponsor reads and inserted advertisements in podcasts, from what is said.
extends: chapters
choose:
  by: language
  presets: {en: null, "*": ads_multilingual}
learners:
  cue_terms: {spread: 1.25}
fusion:
  early:
    columns:
      - {track: cue_terms, measure: value}
      - {track: label_terms, measure: value}
      - {track: label_odds, measure: value}
      - {track: pacing, measure: value}
      - {track: lulls, measure: value}
      - {track: punctuation, measure: value}
      - {track: cohesion, measure: value}
      - {track: lexical_cohesion, measure: value}
    unreliable: [lulls, punctuation]
    # On so few shows the network grows too sure.
    calibration: sigmoid
    classifier:
      network: {width: 32, members: 1, spread: 0.25, epochs: 5, dropout: 0.5}
tolerance: 5
decoder:
  durations: {shortest: 5, lean: 1.5, switch: 7}
