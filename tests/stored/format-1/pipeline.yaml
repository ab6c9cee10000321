learners:
  cue_terms: {}
  openings: {reads: [cue_terms, pacing, lulls, lexical_cohesion], members: 1, width: 4, dilations: [1, 2]}
candidates: {starts: [sentences]}
tolerance: 2
folds: 2
fusion:
  late:
    combiner: stacking
    branches:
      svm: {tracks: [caption_gaps], binarizer: quantiles, classifier: {svm: {C: 3}}}
      maxent: {tracks: [caption_gaps], binarizer: entropy, classifier: {maxent: {select: 3}}}
      boosting: {tracks: [cue_terms], classifier: {boosting: {trees: 10, leaf_rows: 3}}}
      logistic:
        transforms: [scale]
        classifier: logistic
        columns:
          - {track: openings, measure: value}
          - {track: caption_gaps, window: {before: 1}, longer_than: 1}
decoder: {durations: {tolerance: 2}}
