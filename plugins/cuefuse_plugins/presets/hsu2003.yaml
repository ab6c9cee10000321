description: >-
  The ten predicates and maximum-entropy weights that Hsu, Chang and others selected for CNN news in TRECVID 2003.
  It needs no training and no words. The windows were not published, and are ours.
extractors:
  stills: {shortest: 3}
learners:
  commercial: {}
candidates: {starts: [shots], ends: [significant_pauses], merge: 2.5}
fusion:
  early:
    columns:
      - {track: anchor, measure: starts, window: [-0.5, 2.5]}
      - {track: significant_pauses, outside: commercial, window: {around: 2.5}}
      - {track: pauses, longer_than: 2.0, window: {after: 2.5}}
      - {track: significant_pauses, longer_than: 0.5, value_above: 1.0, window: {around: 2.5}}
      - {track: talk, window: [-0.5, 0]}
      - {track: talk, measure: starts, window: {around: 2.5}}
      - {track: commercial, measure: starts, window: [15, 20]}
      - {track: talk, measure: ends, window: [0.5, 5]}
      - {track: anchor, measure: share, window: {after: 10}, at_least: 0.1}
      - {track: pauses, longer_than: 0.25, window: {around: 2.5}}
    classifier:
      maxent:
        weights: [0.4771, 0.7471, 0.2434, 0.7947, -0.3566, 0.3734, 1.0782, -0.4127, 0.7251, 0.0939]
titlers: [plain]
