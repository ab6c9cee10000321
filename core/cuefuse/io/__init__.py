"""Files on their way in and out: media, exchange formats, and finding recordings."""
