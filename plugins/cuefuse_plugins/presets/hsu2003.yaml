description: >-
  The ten predicates and maximum-entropy weights that Hsu, Chang and others selected for CNN news in TRECVID 2003.
  It needs no training and no words. The windows were not published, and are ours.
extractors:
  stills: {shortest: 3}
learners:
  commercial: {}
candidates: {starts: [shots], ends: [significant_pauses], merge: 2.5}
fusion:
  late:
    branches:
      hsu2003:
        columns:
          # 1. An anchor-face segment starts just after the candidate.
          - {track: anchor, measure: starts, window: [-1, 1.5]}
          # 2. A significant pause outside commercials lies in the surrounding window.
          - {track: significant_pauses, outside: commercial, window: {around: 1}}
          # 3. A pause longer than 2.0 s comes after the candidate.
          - {track: pauses, longer_than: 2.0, window: {after: 2.5}}
          # 4. The surrounding window has a significant pause over 0.5 s with a normalised pitch jump over 1.0.
          - {track: significant_pauses, longer_than: 0.5, value_above: 1.0, window: {around: 1}}
          # 5. There is a speech segment before the candidate.
          - {track: talk, window: [-0.5, -0.25]}
          # 6. A speech segment starts in the surrounding window.
          - {track: talk, measure: starts, window: {around: 1}}
          # 7. A commercial starts 15 to 20 s after the candidate.
          - {track: commercial, measure: starts, window: [15, 20]}
          # 8. A speech segment ends after the candidate.
          - {track: talk, measure: ends, window: {after: 2.5}}
          # 9. Anchor faces cover at least 10% of the next window.
          - {track: anchor, measure: share, window: {after: 5}, at_least: 0.1}
          # 10. The surrounding window has a pause longer than 0.25 s.
          - {track: pauses, longer_than: 0.25, window: {around: 1}}
        classifier:
          maxent:
            weights: [0.4771, 0.7471, 0.2434, 0.7947, -0.3566, 0.3734, 1.0782, -0.4127, 0.7251, 0.0939]
decoder:
  durations: {labels: [commercial_odds], shortest: 10, cuts: shots, pauses: pauses}
titlers: [plain]
