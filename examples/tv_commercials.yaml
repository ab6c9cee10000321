description: Finds the commercials among a channel's shots, from the features of the UCI TV commercials table.
table:
  positive: 1
  ignore: [Edge_*]
  modalities:
    picture: [Shot_*, Motion_*, Frame_*]
    sound: [Short_Time_*, ZCR_*, Spectral_*, Fundamental_*]
  blank: 0 # where a capture lost its sound, every sound feature is 0
  windows: [1]
  smoothing: 3
fusion:
  early:
    classifier: {boosting: {depth: 4, column_share: 0.3, bins: 32}}
    calibration: none
