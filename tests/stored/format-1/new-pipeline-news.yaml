# What is deleted here comes from the preset again. To drop a learner or a branch, set it to false.
extends: news
description: Stories and commercial breaks in broadcast news, from what is said, heard and seen.
extractors:
  sentences: {pause: 1.0, longest: 200}
  pitch_jumps: {shortest: 0.25, reset: 0.5}
  anchor: {likeness: 13.0}
  pauses: {shortest: 0.15}
  talk: {bridge: 0.5}
  caption_words: {least_lag: 1.0}
  black: {level: 0.08}
  picture_novelty: {window: 10.0}
  sports: {pitch: 0.2, bridge: 12.0}
  faces: {smallest: 0.13}
  motion: {every: 0.5}
  sound_novelty: {window: 10.0}
  speakers: {model: onnx-community/pyannote-segmentation-3.0, window: 5.0, threshold: 0.25, apart: 2.0}
  silence: {below: 45.0, shortest: 0.1}
  music: {threshold: 0.5, smoothing: 5}
  repeats: {shortest: 2.0}
  rapidity: {window: 5.0}
  cohesion:
    scales: [12, 35, 90, 220, 500]
  lexical_cohesion:
    scales: [12, 35, 90, 220, 500]
    stem: 6
  logo: {persistence: 0.5}
  embeddings: {model: sentence-transformers/all-MiniLM-L6-v2}
  whisper: {model: openai/whisper-base, device: auto, language: null, beam: 3, rows: phrases, over: null}
  shot_scan: {least_change: 9.0}
  pitch: {lowest: 60.0, highest: 500.0}
  speech: {margin: 0.0, shortest: 0.1, bridge: 0.05}
  caption_lag: {model: openai/whisper-base, device: auto}
  mfcc: {step: 0.25, coefficients: 13}
  sound_peaks: {dip: 3.0}
  changes: {thorough: false}
  caption_samples: {every: 180.0, length: 8.0}
  stills: {every: 3.0, shortest: 3.0}
  screen_text: false
learners:
  label_terms: {track: label_terms, source: sentences, most: 30000, recordings: 3, smoothing: 2.0}
  label_odds:
    track: label_odds
    reads: [label_terms, pacing, lulls, punctuation, cohesion, lexical_cohesion, embeddings]
    unreliable: [lulls, punctuation, turns, embeddings]
    hiding: 0.35
    components: 32
    width: 32
    dilations: [1, 2, 4, 8, 16, 1]
    members: 1
    epochs: 10.0
    rate: 0.004
    adapting_rate: 0.002
    dropout: 0.5
    seed: 0
    sharpen: label_terms
  jingle:
    labels: [jingle]
    margin: 0.15
  familiar: {shortest: 2.0, longest: 300.0, hours: 4.0}
  breaks: {use: commercial, words: label_odds, familiar: familiar, cost: 10.0}
  cue_terms: {track: cue_terms, source: sentences, most: 30000, recordings: 3, smoothing: 2.0, spread: 1.25}
  openings:
    track: openings
    reads: [cue_terms, label_terms, pacing, lulls, punctuation, cohesion, lexical_cohesion]
    unreliable: [lulls, punctuation, turns, embeddings]
    hiding: 0.2
    components: 32
    width: 32
    dilations: [1, 2, 4, 8, 16, 1]
    members: 4
    epochs: 12.0
    rate: 0.004
    adapting_rate: 0.002
    dropout: 0.3
    seed: 0
    spread: 1.25
candidates:
  starts: [sentences, shots]
  ends: [significant_pauses]
  every: null
  merge: 2.5
  spans: null
  windows: null
  whole: false
fusion:
  early: null
  late:
    combiner:
      stacking: {penalty: 2.0, classifier: null}
    normalisation: none
    calibration: auto
    stated:
      hsu2003:
        weight: 0.15
        resting: [0.07, 0.35, 0.03, 0.25, 0.6, 0.42, 0.01, 0.17, 0.25, 0.55]
      signs:
        weight: 1.0
        resting: [0.03, 0.3, 0.02, 0.25, 0.01, 0.05, 0.25, 0.3, 0.13, 0.3, 0.0, 0.07, 0.01, 0.45, 0.2]
    branches:
      hsu2003:
        binarizer: null
        transforms: []
        classifier:
          maxent:
            select: null
            bias: false
            solver: fast
            iterations: 10000
            penalty: auto
            weights: [0.4771, 0.7471, 0.2434, 0.7947, -0.3566, 0.3734, 1.0782, -0.4127, 0.7251, 0.0939]
        standardise: true
        balance: 0.5
        dropout: 0.25
        calibration: auto
        folds: 3
        seed: 0
        tracks: []
        windows: [2.5, 10.0]
        columns:
        - track: anchor
          measure: starts
          window:
            before: null
            after: null
            around: null
            offset: [-1.0, 1.5]
          column: null
          label: null
          longer_than: null
          value_above: null
          inside: null
          outside: null
          above: null
          at_least: null
          below: null
        - track: significant_pauses
          measure: present
          window: {before: null, after: null, around: 1.0, offset: null}
          column: null
          label: null
          longer_than: null
          value_above: null
          inside: null
          outside: commercial
          above: null
          at_least: null
          below: null
        - track: pauses
          measure: present
          window: {before: null, after: 2.5, around: null, offset: null}
          column: null
          label: null
          longer_than: 2.0
          value_above: null
          inside: null
          outside: null
          above: null
          at_least: null
          below: null
        - track: significant_pauses
          measure: present
          window: {before: null, after: null, around: 1.0, offset: null}
          column: null
          label: null
          longer_than: 0.5
          value_above: 1.0
          inside: null
          outside: null
          above: null
          at_least: null
          below: null
        - track: talk
          measure: present
          window:
            before: null
            after: null
            around: null
            offset: [-0.5, -0.25]
          column: null
          label: null
          longer_than: null
          value_above: null
          inside: null
          outside: null
          above: null
          at_least: null
          below: null
        - track: talk
          measure: starts
          window: {before: null, after: null, around: 1.0, offset: null}
          column: null
          label: null
          longer_than: null
          value_above: null
          inside: null
          outside: null
          above: null
          at_least: null
          below: null
        - track: commercial
          measure: starts
          window:
            before: null
            after: null
            around: null
            offset: [15.0, 20.0]
          column: null
          label: null
          longer_than: null
          value_above: null
          inside: null
          outside: null
          above: null
          at_least: null
          below: null
        - track: talk
          measure: ends
          window: {before: null, after: 2.5, around: null, offset: null}
          column: null
          label: null
          longer_than: null
          value_above: null
          inside: null
          outside: null
          above: null
          at_least: null
          below: null
        - track: anchor
          measure: share
          window: {before: null, after: 5.0, around: null, offset: null}
          column: null
          label: null
          longer_than: null
          value_above: null
          inside: null
          outside: null
          above: null
          at_least: 0.1
          below: null
        - track: pauses
          measure: present
          window: {before: null, after: null, around: 1.0, offset: null}
          column: null
          label: null
          longer_than: 0.25
          value_above: null
          inside: null
          outside: null
          above: null
          at_least: null
          below: null
        candidates: null
        reach: 2.5
      words:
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
        - track: commercial
          measure: starts
          window:
            before: null
            after: null
            around: null
            offset: [5.0, 12.0]
          column: null
          label: null
          longer_than: null
          value_above: null
          inside: null
          outside: null
          above: null
          at_least: null
          below: null
        - track: commercial
          measure: starts
          window:
            before: null
            after: null
            around: null
            offset: [12.0, 25.0]
          column: null
          label: null
          longer_than: null
          value_above: null
          inside: null
          outside: null
          above: null
          at_least: null
          below: null
        - track: commercial
          measure: starts
          window:
            before: null
            after: null
            around: null
            offset: [25.0, 45.0]
          column: null
          label: null
          longer_than: null
          value_above: null
          inside: null
          outside: null
          above: null
          at_least: null
          below: null
        candidates:
          starts: [sentences]
          ends: []
          every: null
          merge: 1.0
          spans: null
          windows: null
          whole: false
        reach: 0.0
      marks:
        binarizer: null
        transforms: []
        classifier:
          maxent:
            select: null
            bias: false
            solver: fast
            iterations: 10000
            penalty: auto
            weights: [3.0]
        standardise: true
        balance: 0.5
        dropout: 0.25
        calibration: auto
        folds: 3
        seed: 0
        tracks: []
        windows: [2.5, 10.0]
        columns:
        - track: caption_marks
          measure: present
          window: {before: null, after: null, around: 0.5, offset: null}
          column: null
          label: null
          longer_than: null
          value_above: 2.5
          inside: null
          outside: null
          above: null
          at_least: null
          below: null
        candidates: null
        reach: 2.5
      signs:
        binarizer: null
        transforms: []
        classifier:
          maxent:
            select: null
            bias: false
            solver: fast
            iterations: 10000
            penalty: auto
            weights: [0.7, 0.2, 0.5, 0.3, 0.25, 0.1, 0.05, 0.2, 0.15, 0.1, 0.5, 0.2, 0.25, 0.05, 0.05]
        standardise: true
        balance: 0.5
        dropout: 0.25
        calibration: auto
        folds: 3
        seed: 0
        tracks: []
        windows: [2.5, 10.0]
        columns:
        - track: anchor
          measure: starts
          window: {before: null, after: null, around: 1.5, offset: null}
          column: null
          label: null
          longer_than: null
          value_above: null
          inside: null
          outside: null
          above: null
          at_least: null
          below: null
        - track: shots
          measure: starts
          window: {before: null, after: null, around: 1.0, offset: null}
          column: null
          label: null
          longer_than: null
          value_above: null
          inside: null
          outside: null
          above: null
          at_least: null
          below: null
        - track: black
          measure: present
          window: {before: null, after: null, around: 1.0, offset: null}
          column: null
          label: null
          longer_than: null
          value_above: null
          inside: null
          outside: null
          above: null
          at_least: null
          below: null
        - track: picture_novelty
          measure: value
          window: {before: null, after: null, around: null, offset: null}
          column: null
          label: null
          longer_than: null
          value_above: null
          inside: null
          outside: null
          above: 0.95
          at_least: null
          below: null
        - track: sports
          measure: ends
          window: {before: null, after: null, around: 1.0, offset: null}
          column: null
          label: null
          longer_than: null
          value_above: null
          inside: null
          outside: null
          above: null
          at_least: null
          below: null
        - track: faces
          measure: change
          window: {before: null, after: null, around: 3.0, offset: null}
          column: null
          label: null
          longer_than: null
          value_above: null
          inside: null
          outside: null
          above: 0.6
          at_least: null
          below: null
        - track: motion
          measure: change
          window: {before: null, after: null, around: 3.0, offset: null}
          column: null
          label: null
          longer_than: null
          value_above: null
          inside: null
          outside: null
          above: null
          at_least: null
          below: -0.02
        - track: sound_novelty
          measure: value
          window: {before: null, after: null, around: null, offset: null}
          column: null
          label: null
          longer_than: null
          value_above: null
          inside: null
          outside: null
          above: 0.45
          at_least: null
          below: null
        - track: speaker_changes
          measure: present
          window: {before: null, after: null, around: 1.0, offset: null}
          column: null
          label: null
          longer_than: null
          value_above: null
          inside: null
          outside: null
          above: null
          at_least: null
          below: null
        - track: silence
          measure: present
          window: {before: null, after: null, around: 1.0, offset: null}
          column: null
          label: null
          longer_than: 0.4
          value_above: null
          inside: null
          outside: null
          above: null
          at_least: null
          below: null
        - track: jingle
          measure: present
          window: {before: null, after: null, around: 1.5, offset: null}
          column: null
          label: null
          longer_than: null
          value_above: null
          inside: null
          outside: null
          above: null
          at_least: null
          below: null
        - all: []
          any:
          - track: music
            measure: starts
            window: {before: null, after: null, around: 1.5, offset: null}
            column: null
            label: null
            longer_than: null
            value_above: null
            inside: null
            outside: null
            above: null
            at_least: null
            below: null
          - track: music
            measure: ends
            window: {before: null, after: null, around: 1.5, offset: null}
            column: null
            label: null
            longer_than: null
            value_above: null
            inside: null
            outside: null
            above: null
            at_least: null
            below: null
          none: []
        - all: []
          any:
          - track: repeats
            measure: starts
            window: {before: null, after: null, around: 1.5, offset: null}
            column: null
            label: null
            longer_than: null
            value_above: null
            inside: null
            outside: null
            above: null
            at_least: null
            below: null
          - track: repeats
            measure: ends
            window: {before: null, after: null, around: 1.5, offset: null}
            column: null
            label: null
            longer_than: null
            value_above: null
            inside: null
            outside: null
            above: null
            at_least: null
            below: null
          none: []
        - track: loudness
          measure: change
          window: {before: null, after: null, around: 3.0, offset: null}
          column: null
          label: null
          longer_than: null
          value_above: null
          inside: null
          outside: null
          above: 4.0
          at_least: null
          below: null
        - track: rapidity
          measure: change
          window: {before: null, after: null, around: 6.0, offset: null}
          column: null
          label: null
          longer_than: null
          value_above: null
          inside: null
          outside: null
          above: 0.7
          at_least: null
          below: null
        candidates: null
        reach: 2.5
decoder:
  durations:
    tolerance: 5.0
    shortest: 7.0
    labels: [commercial_odds, label_odds]
    detail: -0.25
    lean: 1.0
    length_weight: 0.5
    switch: 3.0
    cuts: shots
    pauses: pauses
    snap: 1.5
titlers:
- headline: {shortest: 2.0}
- phrases
- plain
tolerance: 5.0
neighbours: 0.0
folds: 3
fast:
  whisper: {over: worth_hearing, beam: 1, model: openai/whisper-tiny}
  stills: {every: 8.0}
choose: null
