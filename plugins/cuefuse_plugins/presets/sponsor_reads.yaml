description: What `chapters` and `ads` share. It marks sponsor reads, and a pipeline that extends it adds the boundaries.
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
          - {track: sales_talk, measure: first}
          - {track: label_terms, measure: first}
          - {track: pacing, measure: first}
          - {track: cohesion, measure: first}
          - {track: lexical_cohesion, measure: first}
        # Terms help only in the languages that they were learned in.
        unreliable: [label_terms]
        dropout: 0.3
        classifier:
          network: {members: 3, epochs: 12, dropout: 0.2, noise: 0.3}
candidates: {starts: [sentences], merge: 0}
neighbours: 0
folds: 3
decoder:
  # A missed read costs less than programme that is cut, so it leans against them.
  durations: {labels: [label_odds], lean: -1.5, switch: 1, least: 0.75, pauses: pauses}
extractors:
  speech: {quick: true}
fast:
  whisper: {over: worth_hearing, beam: 1, model: openai/whisper-tiny}
  speakers: false
  worth_seeing: {share: 0.1}
  changes: {rate: 1}
