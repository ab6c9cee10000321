# What is deleted here comes from the preset again. To drop a learner or a branch, set it to false.
extends: events
description: Learns to find events of any name from sound and picture. Label spans, then train it.
extractors:
  mfcc: {step: 0.25, coefficients: 13}
  spectrum: {step: 0.25}
  motion: {every: 0.5}
  shot_scan: {least_change: 9.0}
  stills: {every: 3.0, shortest: 0.0}
  changes: {thorough: false}
candidates:
  starts: []
  ends: []
  every: null
  merge: 1.0
  spans: null
  windows: 1.0
  whole: false
fusion:
  early: null
  late:
    combiner:
      stacking: {penalty: 2.0, classifier: null}
    normalisation: none
    calibration: auto
    stated: null
    branches:
      sound:
        binarizer: null
        transforms: []
        classifier:
          svm: {kernel: rbf, C: 1.0, gamma: scale, degree: 3, coef0: 0.0, balanced: false, most_rows: 40000, engine: auto}
        standardise: true
        balance: 0.5
        dropout: 0.25
        calibration: auto
        folds: 3
        seed: 0
        tracks: [mfcc, spectrum, loudness]
        windows: [1.0, 4.0]
        columns: []
        candidates: null
        reach: 2.5
      picture:
        binarizer: null
        transforms: []
        classifier:
          svm: {kernel: rbf, C: 1.0, gamma: scale, degree: 3, coef0: 0.0, balanced: false, most_rows: 40000, engine: auto}
        standardise: true
        balance: 0.5
        dropout: 0.25
        calibration: auto
        folds: 3
        seed: 0
        tracks: [motion, colours, texture]
        windows: [1.0, 4.0]
        columns: []
        candidates: null
        reach: 2.5
decoder:
  events: {threshold: null, cost: null, bridge: 5.0}
titlers: []
tolerance: 5.0
folds: 3
choose: null
