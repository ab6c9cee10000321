"""The page on which a person looks at a segmentation and corrects it, and the server that saves their labels."""
