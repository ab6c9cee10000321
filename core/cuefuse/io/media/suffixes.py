"""The suffixes by which a file is taken for media."""

# Pictures first: of two media files with one stem, the one that may hold more cues is used.
MEDIA_SUFFIXES = (
    *(".mp4", ".mkv", ".mov", ".m4v", ".webm", ".ts", ".m2ts", ".mts", ".m2t", ".mpg", ".mpeg", ".vob", ".avi"),
    *(".mxf", ".wmv", ".asf", ".flv", ".ogv", ".3gp", ".dv", ".wtv", ".wav", ".flac", ".aiff", ".aif", ".caf"),
    *(".w64", ".m4a", ".m4b", ".mka", ".mp3", ".mp2", ".opus", ".ogg", ".oga", ".aac", ".ac3", ".wma", ".amr", ".au"),
)
