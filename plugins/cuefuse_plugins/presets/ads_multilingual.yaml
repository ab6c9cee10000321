description: The ads preset for languages other than English.
extends: ads
extractors:
  embeddings: {model: sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2}
learners:
  label_odds:
    fusion:
      early: &any_language
        # Terms help only in the languages that they were learned in.
        unreliable: [cue_terms, label_terms, lulls, punctuation, turns, embeddings]
fusion:
  early: *any_language
