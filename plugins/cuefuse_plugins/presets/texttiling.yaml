description: Baseline with boundaries in the deepest valleys of shared words, as in Hearst's TextTiling.
baseline: true
decoder:
  peaks: {track: valleys}
titlers: [plain]
