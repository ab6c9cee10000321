description: Chapters and sponsor reads in podcasts, lectures and meetings, from what is said.
choose:
  by: language
  presets: {en: null, "*": chapters_multilingual}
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
        components: 64
        unreliable: [lulls, punctuation, embeddings]
        dropout: 1
        classifier:
          network: {width: 48, epochs: 8, dropout: 0.6}
    # A sentence's own terms are added again, so that short spans are not blurred away.
    plus: label_terms
  cue_terms: {spread: 3.75}
candidates: {starts: [sentences], merge: 0}
tolerance: 15
neighbours: 0
folds: 3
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
  durations: {shortest: 10, labels: [label_odds], lean: 0.5, switch: 6, pauses: pauses}
fast:
  whisper: {over: worth_hearing, beam: 1, model: openai/whisper-tiny}
