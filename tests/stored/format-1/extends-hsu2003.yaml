extends: hsu2003
candidates: {starts: [sentences], ends: []}
fusion:
  late:
    branches:
      hsu2003:
        columns:
          - {track: caption_gaps, longer_than: 1, window: {before: 1}}
          - {track: caption_gaps, longer_than: 0.3, window: {before: 1}}
        classifier: {maxent: {weights: [2.0, 0.3]}}
      talk:
        columns:
          - {track: caption_gaps, longer_than: 0.2, window: {after: 5}}
          - {track: black, window: {around: 1}}
        classifier: {maxent: {weights: [0.2, 0.5]}}
    stated:
      talk: {weight: 0.5, resting: [0.6, 0.02]}
