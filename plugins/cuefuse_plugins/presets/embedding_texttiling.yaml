description: Baseline with boundaries in the deepest valleys of likeness in meaning.
baseline: true
extends: texttiling
choose:
  by: language
  presets: {en: null, "*": embedding_texttiling_multilingual}
extractors:
  valleys: {source: cohesion}
