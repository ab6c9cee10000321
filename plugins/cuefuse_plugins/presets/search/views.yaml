# How `search`, `similar` and `cluster` compare segments. To change it, copy it and pass the copy with --views.
# The numbers for what is said were chosen on training transcripts. Those for titles, the screen and the picture are stated.
combiner: product
lead_in: 0.15  # a subject is often announced just before its segment
match:
  least: 8.4
  slack: 2.5
  said: 1
  brevity: 1.6
  length: 0.67
  crowd: 0.29
  vague: {sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2: 0.06}  # to it, an unknown word is small talk
views:
  terms: {track: sentences, search: 1.5, evidence: 6.1, similar: 2, same: 0.12}
  close_terms: {track: sentences, within: 20, search: 0.5, enough: 0.95}
  # A story says early what it is about. Six letters join inflections and compounds in any language.
  early_terms: {track: sentences, fade: 20, letters: 6, search: 4, evidence: 7.4}
  early_meaning: {track: embeddings, fade: 20, distance: cosine, evidence: 12.6, paraphrase: 0.3}
  own_early_meaning: {track: embeddings, fade: 20, distance: cosine, centred: true, search: 6}
  meaning: {track: embeddings, distance: cosine, centred: true, similar: 2, same: 0.7}
  titles: {track: titles, within: 20, search: 1.5, evidence: 1, enough: 0.95}
  names: {track: names, optional: true, same: 0.25, apart: 0}
  screen_terms: {track: screen_text, only_if_read: true, search: 1.5, evidence: 6.1, similar: 1}
  close_screen_terms: {track: screen_text, only_if_read: true, within: 20, search: 0.5, enough: 0.95}
  colours: {track: colours, rows: each, distance: l1, similar: 0.5, same: 0.7}
  texture: {track: texture, rows: each, distance: l1, similar: 0.5, same: 0.85}
  heard: {track: sound_embeddings, optional: true, distance: cosine, centred: true, similar: 0.5}
  seen: {track: picture_embeddings, optional: true, distance: cosine, centred: true, similar: 1}
