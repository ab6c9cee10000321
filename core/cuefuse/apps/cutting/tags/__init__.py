"""Moves a file's tags into its copy as they are stored.

FFmpeg passes tags through a table of strings, which drops links, repeated fields and whatever it has no name for. So it
is only asked to leave room, and the source's own bytes are written there afterwards.
"""
