"""Compare feature vectors."""
