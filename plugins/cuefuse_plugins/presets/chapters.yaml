description: Chapters and sponsor reads in podcasts, lectures and meetings, from what is said.
extends: sponsor_reads
choose:
  by: language
  presets: {en: null, "*": chapters_multilingual}
learners:
  cue_terms: {spread: 3.75}
  cue_vectors: {spread: 3.75}
tolerance: 15
fusion:
  early:
    columns:
      - {track: cue_terms, measure: value}
      - {track: cue_vectors, measure: value}
      - {track: pacing, measure: value}
      - {track: lulls, measure: value}
      - {track: punctuation, measure: value}
      - {track: turns, measure: value}
      - {track: cohesion, measure: value}
      - {track: lexical_cohesion, measure: value}
    # Half of the rows are shown again without some of these. Many transcripts lack gaps, stops or speakers,
    # and terms help only in the languages that they were learned in.
    unreliable: [cue_terms, cue_vectors, lulls, punctuation, turns, cohesion]
    dropout: 0.5
    classifier:
      network: {width: 48, spread: 0.75, epochs: 8, dropout: 0.3, noise: 0.2}
decoder:
  durations: {shortest: 10, evenness: 1}
titlers: [written, plain]
