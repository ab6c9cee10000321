description: Baseline with boundaries at the longest gaps between cues.
decoder:
  peaks: {track: caption_gaps}
titlers: [plain]
