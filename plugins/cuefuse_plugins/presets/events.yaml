description: Learns to find events of any name from sound and picture. Label spans, then train it.
candidates: {windows: 1.0}
fusion:
  late:
    branches:
      sound: {tracks: [sound_embeddings], windows: [1, 4], classifier: least_squares}
      picture: {tracks: [picture_embeddings, face_embeddings, movement], windows: [1, 4], classifier: least_squares}
folds: 3
decoder: events
