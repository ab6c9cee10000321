# How `search`, `similar` and `cluster` compare segments. To change it, copy it and pass the copy with --views.
# The numbers for what is said were chosen on training transcripts. Those for titles, the screen and the picture are stated.
combiner: product
match:
  least: 8.95
  slack: 4
  words: 1.9
  brevity: 3
  paraphrase: 0.36
  vague: [sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2]  # to it, a word that it does not know is small talk
views:
  terms: {track: sentences, search: 1, evidence: 3.5, similar: 2, same: 0.12}
  rough_terms: {track: sentences, letters: 6, search: 2}  # joins inflections and compounds in any language
  close_terms: {track: sentences, within: 20, search: 1, evidence: 1.4, enough: 0.95}
  opening_terms: {track: sentences, first: 30, search: 0.5, evidence: 5.2}  # where a story says what it is about
  rough_opening_terms: {track: sentences, first: 30, letters: 6, search: 1}
  meaning: {track: embeddings, distance: cosine, centred: true, search: 2, evidence: 11.9, similar: 2, same: 0.7}
  opening_meaning: {track: embeddings, first: 30, distance: cosine, search: 2, evidence: 4.8}
  titles: {track: titles, within: 20, search: 1, evidence: 1, enough: 0.95}
  names: {track: names, optional: true, apart: 0}
  screen_terms: {track: screen_text, only_if_read: true, search: 1, evidence: 3.5, similar: 1}
  close_screen_terms: {track: screen_text, only_if_read: true, within: 20, search: 0.5, enough: 0.95}
  colours: {track: colours, rows: each, distance: l1, similar: 0.5, same: 0.7}
  texture: {track: texture, rows: each, distance: l1, similar: 0.5, same: 0.85}
  heard: {track: sound_embeddings, optional: true, distance: cosine, centred: true, similar: 0.5}
  seen: {track: picture_embeddings, optional: true, distance: cosine, centred: true, similar: 1}
