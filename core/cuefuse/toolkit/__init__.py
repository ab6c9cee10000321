"""What plugins share, built in or not: framing, targets, tokens and peaks."""
