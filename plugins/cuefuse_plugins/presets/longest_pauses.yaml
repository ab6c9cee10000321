description: Baseline with boundaries at the longest gaps between cues.
baseline: true
decoder:
  peaks: {track: caption_gaps}
titlers: [plain]
