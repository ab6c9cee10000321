description: Chapters and sponsor reads in podcasts, lectures and meetings, from what is said.
extends: sponsor_reads
choose:
  by: language
  presets: {en: null, "*": chapters_multilingual}
learners:
  cue_terms: {spread: 3.75}
tolerance: 15
fusion:
  early:
    columns:
      - {track: cue_terms, measure: value}
      - {track: pacing, measure: value}
      - {track: lulls, measure: value}
      - {track: punctuation, measure: value}
      - {track: turns, measure: value}
      - {track: cohesion, measure: value}
      - {track: lexical_cohesion, measure: value}
      - {track: embeddings, measure: value}
    components: 32
    # Many transcripts lack these, so every row is shown a second time without some of them.
    unreliable: [lulls, punctuation, turns, embeddings]
    dropout: 1
    classifier:
      network: {width: 56, spread: 0.75, epochs: 8, dropout: 0.3}
decoder:
  durations: {shortest: 10}
titlers: [written, plain]
