description: The chapters preset for languages other than English.
extends: chapters
extractors:
  embeddings: {model: sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2}
fusion:
  early:
    # Terms help only in the languages that they were learned in.
    unreliable: [cue_terms, label_terms, lulls, punctuation, turns, embeddings]
