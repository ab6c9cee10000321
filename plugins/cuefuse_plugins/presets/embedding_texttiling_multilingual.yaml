description: The embedding_texttiling baseline for languages other than English.
extends: embedding_texttiling
extractors:
  embeddings: {model: sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2}
