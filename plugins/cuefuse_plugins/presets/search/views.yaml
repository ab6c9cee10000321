# How `search`, `similar` and `cluster` compare segments. To change it, copy it and pass the copy with --views.
# The weights and the `same` likenesses of the words were chosen on training transcripts; the picture's are stated.
combiner: product
views:
  terms: {track: sentences, search: 2, similar: 2, same: 0.12}
  opening_terms: {track: sentences, first: 30, search: 1}  # where a story says what it is about
  meaning: {track: embeddings, distance: cosine, centred: true, search: 2, similar: 2, same: 0.7}
  opening_meaning: {track: embeddings, first: 30, distance: cosine, search: 2}
  screen_terms: {track: screen_text, only_if_read: true, search: 1, similar: 1}
  colours: {track: colours, rows: each, distance: l1, similar: 0.5, same: 0.7}
  texture: {track: texture, rows: each, distance: l1, similar: 0.5, same: 0.85}
