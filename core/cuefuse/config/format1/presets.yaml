# The learners and fusion of the presets at format 1, filled in. Old pipeline files extend these. Never edit them.
hsu2003:
  learners:
    commercial: {cost: 10.0}
  fusion:
    late:
      combiner:
        stacking: {penalty: 2.0}
      normalisation: none
      calibration: auto
      branches:
        hsu2003: &id001
          transforms: []
          classifier:
            maxent:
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
              offset: [-1.0, 1.5]
          - track: significant_pauses
            measure: present
            window: {around: 1.0}
            outside: commercial
          - track: pauses
            measure: present
            window: {after: 2.5}
            longer_than: 2.0
          - track: significant_pauses
            measure: present
            window: {around: 1.0}
            longer_than: 0.5
            value_above: 1.0
          - track: talk
            measure: present
            window:
              offset: [-0.5, -0.25]
          - track: talk
            measure: starts
            window: {around: 1.0}
          - track: commercial
            measure: starts
            window:
              offset: [15.0, 20.0]
          - track: talk
            measure: ends
            window: {after: 2.5}
          - track: anchor
            measure: share
            window: {after: 5.0}
            at_least: 0.1
          - track: pauses
            measure: present
            window: {around: 1.0}
            longer_than: 0.25
          reach: 2.5
news:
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
  fusion: &id002
    late:
      combiner:
        stacking: {penalty: 2.0}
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
        hsu2003: *id001
        words:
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
            window: {}
          - track: commercial
            measure: starts
            window:
              offset: [5.0, 12.0]
          - track: commercial
            measure: starts
            window:
              offset: [12.0, 25.0]
          - track: commercial
            measure: starts
            window:
              offset: [25.0, 45.0]
          candidates:
            starts: [sentences]
            ends: []
            merge: 1.0
            whole: false
          reach: 0.0
        marks:
          transforms: []
          classifier:
            maxent:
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
            window: {around: 0.5}
            value_above: 2.5
          reach: 2.5
        signs:
          transforms: []
          classifier:
            maxent:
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
            window: {around: 1.5}
          - track: shots
            measure: starts
            window: {around: 1.0}
          - track: black
            measure: present
            window: {around: 1.0}
          - track: picture_novelty
            measure: value
            window: {}
            above: 0.95
          - track: sports
            measure: ends
            window: {around: 1.0}
          - track: faces
            measure: change
            window: {around: 3.0}
            above: 0.6
          - track: motion
            measure: change
            window: {around: 3.0}
            below: -0.02
          - track: sound_novelty
            measure: value
            window: {}
            above: 0.45
          - track: speaker_changes
            measure: present
            window: {around: 1.0}
          - track: silence
            measure: present
            window: {around: 1.0}
            longer_than: 0.4
          - track: jingle
            measure: present
            window: {around: 1.5}
          - all: []
            any:
            - track: music
              measure: starts
              window: {around: 1.5}
            - track: music
              measure: ends
              window: {around: 1.5}
            none: []
          - all: []
            any:
            - track: repeats
              measure: starts
              window: {around: 1.5}
            - track: repeats
              measure: ends
              window: {around: 1.5}
            none: []
          - track: loudness
            measure: change
            window: {around: 3.0}
            above: 4.0
          - track: rapidity
            measure: change
            window: {around: 6.0}
            above: 0.7
          reach: 2.5
news_multilingual:
  learners:
    label_terms: {track: label_terms, source: sentences, most: 30000, recordings: 3, smoothing: 2.0}
    label_odds:
      track: label_odds
      reads: [label_terms, pacing, lulls, punctuation, cohesion, lexical_cohesion, embeddings]
      unreliable: [cue_terms, label_terms, lulls, punctuation, turns, embeddings]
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
      unreliable: [cue_terms, label_terms, lulls, punctuation, turns, embeddings]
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
  fusion: *id002
chapters:
  learners:
    label_terms: {track: label_terms, source: sentences, most: 30000, recordings: 3, smoothing: 2.0}
    label_odds: &id004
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
  fusion: &id003
    early:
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
        window: {}
      reach: 2.5
chapters_multilingual:
  learners:
    label_terms: {track: label_terms, source: sentences, most: 30000, recordings: 3, smoothing: 2.0}
    label_odds: &id005
      track: label_odds
      reads: [label_terms, pacing, lulls, punctuation, cohesion, lexical_cohesion, embeddings]
      unreliable: [cue_terms, label_terms, lulls, punctuation, turns, embeddings]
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
      unreliable: [cue_terms, label_terms, lulls, punctuation, turns, embeddings]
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
  fusion: *id003
ads:
  learners:
    label_terms: {track: label_terms, source: sentences, most: 30000, recordings: 3, smoothing: 2.0}
    label_odds: *id004
    cue_terms: {track: cue_terms, source: sentences, most: 30000, recordings: 3, smoothing: 2.0, spread: 1.25}
    openings:
      track: openings
      reads: [cue_terms, label_terms, label_odds, pacing, lulls, punctuation, cohesion, lexical_cohesion]
      unreliable: [lulls, punctuation, turns, embeddings]
      hiding: 0.25
      components: 32
      width: 32
      dilations: [1, 2, 4, 8, 16, 1]
      members: 1
      epochs: 10.0
      rate: 0.004
      adapting_rate: 0.002
      dropout: 0.5
      seed: 0
      spread: 1.25
  fusion: *id003
ads_multilingual:
  learners:
    label_terms: {track: label_terms, source: sentences, most: 30000, recordings: 3, smoothing: 2.0}
    label_odds: *id005
    cue_terms: {track: cue_terms, source: sentences, most: 30000, recordings: 3, smoothing: 2.0, spread: 1.25}
    openings:
      track: openings
      reads: [cue_terms, label_terms, label_odds, pacing, lulls, punctuation, cohesion, lexical_cohesion]
      unreliable: [cue_terms, label_terms, lulls, punctuation, turns, embeddings]
      hiding: 0.25
      components: 32
      width: 32
      dilations: [1, 2, 4, 8, 16, 1]
      members: 1
      epochs: 10.0
      rate: 0.004
      adapting_rate: 0.002
      dropout: 0.5
      seed: 0
      spread: 1.25
  fusion: *id003
