"""Jobs built on a segmentation: review, cutting and retrieval."""
