"""What lies on a recording's clock: tracks, segments and scores."""
