description: Baseline with boundaries in the deepest valleys of shared words, as in Hearst's TextTiling.
decoder:
  peaks: {track: valleys}
titlers: [plain]
