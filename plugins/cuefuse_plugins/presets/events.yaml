description: Learns to find events of any name from sound and picture. Label spans, then train it.
candidates: {windows: 1.0}
fusion:
  late:
    branches:
      sound: {tracks: [mfcc, spectrum, loudness], windows: [1, 4], classifier: {svm: {}}}
      picture: {tracks: [motion, colours, texture], windows: [1, 4], classifier: {svm: {}}}
folds: 3
decoder: events
