# What --llm adds to a fitted model. The branch's evidence is added to the log-odds of the model's own fusion.
branch:
  columns:
    # The proposed sentence itself, and the candidates near it, to which the other cues may move the boundary.
    - {track: llm_chapters, measure: starts, window: {around: 0.5}, weight: 4.0}
    # By its resting value, a boundary needs more from the other cues where nothing is proposed.
    - {track: llm_chapters, measure: starts, window: {around: 10}, weight: 2.0, resting: 0.5}
  classifier: evidence
labels: llm_odds
# It knows how many chapters there are better than the usual number does.
decoder: {evenness: 0.0}
titler: llm
