description: The ads preset for languages other than English.
extends: ads
extractors:
  embeddings: {model: sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2}
