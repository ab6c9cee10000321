description: Sponsor reads and inserted advertisements in podcasts, from what is said.
extends: sponsor_reads
choose:
  by: language
  presets: {en: null, "*": ads_multilingual}
tolerance: 5
fusion:
  # Whether a commercial starts or ends here.
  early:
    columns:
      - {track: label_odds, measure: value}
      - {track: sales_talk, measure: value}
      - {track: pacing, measure: value}
      - {track: lulls, measure: value}
      - {track: punctuation, measure: value}
      - {track: cohesion, measure: value}
      - {track: lexical_cohesion, measure: value}
    unreliable: [lulls, punctuation]
    dropout: 0.5
    classifier:
      network: {members: 1, spread: 0.25, epochs: 4, dropout: 0.3, noise: 0.3}
decoder:
  durations: {shortest: 5}
