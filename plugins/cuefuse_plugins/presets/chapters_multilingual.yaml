description: The chapters preset for languages other than English.
extends: chapters
extractors:
  embeddings: {model: sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2}
  chapter_tagger: false
learners:
  cue_terms: {most: 40000}
decoder:
  durations: {length_weight: 0.25, detail: -0.15}
