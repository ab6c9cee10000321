description: >-
  The ten predicates and maximum-entropy weights that Hsu, Chang and others selected for CNN news in TRECVID 2003.
  It needs no training and no words. The windows were not published, and are ours.
extractors:
  stills: {shortest: 3}
learners:
  commercial:
    # Not part of the publication: these weights are stated from how broadcasters work.
    use: fusion
    track: sign_odds
    labels: [commercial]
    candidates: {windows: 1}
    fusion:
      early:
        columns:
          - {track: music, measure: share, window: {around: 2.5}, weight: 1.4, resting: 0.25}
          - {track: music, label: speech over music, measure: share, window: {around: 2.5}, weight: 1.4, resting: 0.25}
          - {track: commercial_signs, column: loudness, measure: value, weight: 0.8}
          - {track: commercial_signs, column: cut_rate, measure: value, weight: 0.8}
          - {track: commercial_signs, column: spot_lengths, measure: value, weight: 1.5}
          - {track: commercial_signs, column: black_frames, measure: value, weight: 1.2}
          - {track: logo, measure: share, window: {around: 1.5}, weight: -2, resting: 0.5}
          - {track: anchor, measure: share, weight: -2.5}
          - {track: sports, measure: share, weight: -1}
          - {track: repeats, measure: share, weight: 1.5}
        # The seconds of a spot agree with one another, so in training fifteen count as one.
        classifier: {evidence: {prior: -1.4, penalty: 15}}
        dropout: 0
  breaks: {signs: sign_odds, proof: true}
candidates: {starts: [shots], ends: [significant_pauses], merge: 2.5}
fusion:
  late:
    branches:
      hsu2003:
        columns:
          # 1. An anchor-face segment starts just after the candidate.
          - {track: anchor, measure: starts, window: [-1, 1.5], weight: 0.4771}
          # 2. A significant pause outside commercials lies in the surrounding window.
          - {track: significant_pauses, outside: commercial, window: {around: 1}, weight: 0.7471}
          # 3. A pause longer than 2.0 s comes after the candidate.
          - {track: pauses, longer_than: 2.0, window: {after: 2.5}, weight: 0.2434}
          # 4. The surrounding window has a significant pause over 0.5 s with a normalised pitch jump over 1.0.
          - {track: significant_pauses, longer_than: 0.5, value_above: 1.0, window: {around: 1}, weight: 0.7947}
          # 5. There is a speech segment before the candidate.
          - {track: talk, window: [-0.5, -0.25], weight: -0.3566}
          # 6. A speech segment starts in the surrounding window.
          - {track: talk, measure: starts, window: {around: 1}, weight: 0.3734}
          # 7. A commercial starts 15 to 20 s after the candidate.
          - {track: commercial, measure: starts, window: [15, 20], weight: 1.0782}
          # 8. A speech segment ends after the candidate.
          - {track: talk, measure: ends, window: {after: 2.5}, weight: -0.4127}
          # 9. Anchor faces cover at least 10% of the next window.
          - {track: anchor, measure: share, window: {after: 5}, at_least: 0.1, weight: 0.7251}
          # 10. The surrounding window has a pause longer than 0.25 s.
          - {track: pauses, longer_than: 0.25, window: {around: 1}, weight: 0.0939}
        classifier: maxent
decoder:
  durations: {labels: [commercial_odds], shortest: 10, cuts: shots, pauses: pauses}
titlers: [plain]
