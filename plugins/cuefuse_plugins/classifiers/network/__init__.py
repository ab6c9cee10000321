"""A small convolutional network over a sequence of rows."""
