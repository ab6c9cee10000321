"""From a pipeline to a fitted model, and from a model to segments."""
