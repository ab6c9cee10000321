"""Where words come from: transcripts, captions and Whisper."""
