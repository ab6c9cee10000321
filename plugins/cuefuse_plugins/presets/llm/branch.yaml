# What --llm adds to a fitted model. The branch's log-odds are added to those of the model's own fusion.
branch:
  columns:
    # The proposed sentence itself, and the candidates near it, to which the other cues may move the boundary.
    - {track: llm_chapters, measure: starts, window: {around: 0.5}, weight: 8.0}
    - {track: llm_chapters, measure: starts, window: {around: 10}, weight: 3.0}
  classifier:
    # Chosen on shows/train. Where nothing is proposed, the other cues decide as they would alone.
    evidence: {prior: 0.0}
labels: llm_odds
titler: llm
