description: Chapters and sponsor reads in podcasts, lectures and meetings, from what is said and any slides.
extends: sponsor_reads
choose:
  by: language
  presets: {en: null, "*": chapters_multilingual}
learners:
  cue_terms: {spread: 3.75}
  cue_vectors: {spread: 3.75}
  recurring_cues: {}
  subject: {}
candidates: {starts: [slides, sentences], merge: 2}
tolerance: 15
fusion:
  early:
    columns:
      - {track: cue_terms, measure: value}
      - {track: cue_vectors, measure: value}
      - {track: recurring_cues, measure: value}
      - {track: subject, measure: value}
      - {track: pacing, measure: value}
      - {track: position, measure: value}
      - {track: lulls, measure: value}
      - {track: punctuation, measure: value}
      - {track: turns, measure: value}
      - {track: cohesion, measure: value}
      - {track: lexical_cohesion, measure: value}
      - {track: lexical_chains, measure: value}
    # Half of the rows are shown again without some of these. Many transcripts lack gaps, stops or speakers,
    # and terms help only in the languages that they were learned in.
    unreliable: [cue_terms, cue_vectors, recurring_cues, subject, lulls, punctuation, turns, cohesion]
    dropout: 0.5
    classifier:
      network: {width: 48, dilations: [1, 2, 4, 8, 1], spread: 0.5, epochs: 8, dropout: 0.3, noise: 0.2}
  added:
    tagger:
      # It comes pretrained, so its weight is stated. Training on your own recordings fits it.
      columns: [{track: chapter_odds, measure: value, weight: 0.45, resting: -3.2}]
      classifier: evidence
      overlap: 0.3
    slides:
      # Stated, not fitted. While slides are shown, chapters start with them, and above all with a new heading.
      columns:
        - {track: slide_sections, measure: starts, window: {around: 0.1}, weight: 13}
        - {track: slides, measure: starts, window: {around: 0.1}, weight: 3}
        - {track: slide_sections, weight: -3}
      classifier: {evidence: {prior: -3}}
decoder:
  durations: {shortest: 10, evenness: 1, certain: 0.9}
titlers: [{headline: {track: slide_headings}}, written, plain]
