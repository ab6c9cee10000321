description: Finds the commercials among a channel's shots, from the features of the UCI TV commercials table.
table:
  positive: 1
  ignore: [Edge_*]
  modalities:
    cuts: [Shot_Length]
    picture: [Motion_*, Frame_*]
    sound: [Short_Time_*, ZCR_*, Spectral_*, Fundamental_*]
  blank: 0 # where a capture failed, every feature of the picture and the sound is 0
  smoothing: 3
  long_run: 250 # the long blocks of commercials look and sound unlike the short breaks
fusion:
  early:
    classifier: {boosting: {depth: 4, column_share: 0.3, bins: 32}}
    calibration: none
