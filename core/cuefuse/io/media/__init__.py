"""Reads sound, pictures and captions from a media file, on one clock."""
