# What is deleted here comes from the preset again. To drop a learner or a branch, set it to false.
extends: chapters
description: Chapters and sponsor reads in podcasts, lectures and meetings, from what is said.
extractors:
  sentences: {pause: 1.0, longest: 200}
  pauses: {shortest: 0.15}
  cohesion:
    scales: [12, 35, 90, 220, 500]
  lexical_cohesion:
    scales: [12, 35, 90, 220, 500]
    stem: 6
  embeddings: {model: sentence-transformers/all-MiniLM-L6-v2}
  caption_words: {least_lag: 1.0}
  whisper: {model: openai/whisper-base, device: auto, language: null, beam: 3, rows: phrases, over: null}
  speech: {margin: 0.0, shortest: 0.1, bridge: 0.05}
  caption_lag: {model: openai/whisper-base, device: auto}
  speakers: {model: onnx-community/pyannote-segmentation-3.0, window: 5.0, threshold: 0.25, apart: 2.0}
  caption_samples: {every: 180.0, length: 8.0}
learners:
  label_terms: {track: label_terms, source: sentences, most: 30000, recordings: 3, smoothing: 2.0}
  label_odds:
    track: label_odds
    reads: [label_terms, pacing, lulls, punctuation, cohesion, lexical_cohesion, embeddings]
    unreliable: [lulls, punctuation, turns, embeddings]
    hiding: 0.35
    components: 64
    width: 48
    dilations: [1, 2, 4, 8, 16, 1]
    members: 2
    epochs: 16.0
    rate: 0.004
    adapting_rate: 0.002
    dropout: 0.6
    seed: 0
    sharpen: label_terms
  cue_terms: {track: cue_terms, source: sentences, most: 30000, recordings: 3, smoothing: 2.0, spread: 3.75}
  openings:
    track: openings
    reads: [cue_terms, pacing, lulls, punctuation, turns, cohesion, lexical_cohesion, embeddings]
    unreliable: [lulls, punctuation, turns, embeddings]
    hiding: 0.25
    components: 32
    width: 56
    dilations: [1, 2, 4, 8, 16, 1]
    members: 2
    epochs: 16.0
    rate: 0.004
    adapting_rate: 0.002
    dropout: 0.3
    seed: 0
    spread: 3.75
candidates:
  starts: [sentences]
  ends: []
  every: null
  merge: 0.0
  spans: null
  windows: null
  whole: false
fusion:
  early:
    binarizer: null
    transforms: []
    classifier:
      logistic: {C: 1.0, iterations: 300}
    standardise: true
    balance: 0.5
    dropout: 0.0
    calibration: auto
    folds: 3
    seed: 0
    tracks: []
    windows: [2.5, 10.0]
    columns:
    - track: openings
      measure: value
      window: {before: null, after: null, around: null, offset: null}
      column: null
      label: null
      longer_than: null
      value_above: null
      inside: null
      outside: null
      above: null
      at_least: null
      below: null
    candidates: null
    reach: 2.5
  late: null
decoder:
  durations:
    tolerance: 15.0
    shortest: 10.0
    labels: [label_odds]
    detail: 0.0
    lean: 0.5
    length_weight: 0.5
    switch: 6.0
    cuts: null
    pauses: pauses
    snap: 1.5
titlers: [phrases, plain]
tolerance: 15.0
neighbours: 0.0
folds: 3
fast:
  whisper: {over: worth_hearing, beam: 1, model: openai/whisper-tiny}
choose: null
