# The tracks that the parts of a story's record are read from.
transcript: sentences
mentions: names
voices: speakers
