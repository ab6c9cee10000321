description: Finds every playing of a jingle, sting or theme. Label it once, and train.
learners:
  jingle: {}
decoder:
  from_track: {track: jingle}
