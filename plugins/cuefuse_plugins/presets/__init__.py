"""Ready pipelines, with their fitted models and model cards."""
