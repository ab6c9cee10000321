import pytest

import cuefuse
from cuefuse import CuefuseError
from cuefuse.evaluation.explanation.evidence import evidence_at
from cuefuse.toolkit.tokens import normalise


def test_says_what_a_model_learned(story_model, cli):
    text = cli("explain", "-m", story_model).out
    assert "words 100%" in text and "after the candidate" in text
    assert "cue_terms" in cuefuse.explain(model=story_model).findings


def test_a_table_model_gives_its_predicates_and_shares(clips, table_pipeline, saved):
    clips["motion"] = clips["pitch"].to_numpy()[::-1]
    maxent = {"fusion.early.binarizer": "quantiles", "fusion.early.classifier": {"maxent": {"select": 3}}}
    learned = cuefuse.explain(model=table_pipeline.changed(maxent).fit(saved("clips.csv", clips)))
    assert learned.shares["sound"] > 0.8
    key, *findings = learned.to_frame().finding
    assert key == "weights above 0 favour 'show'" and any("loudness" in line for line in findings[:2])


def test_says_why_there_is_or_is_not_a_boundary(story_model, shows, cli):
    show = shows / "show0.vtt"
    opening = cuefuse.read_labels(shows / "show0.chapters.csv")[1].start
    why = cuefuse.explain(show, model=story_model, at=opening + 0.5)
    assert why.verdict.startswith(f"A boundary at {cuefuse.clock(opening)}")
    assert why.evidence.probability > 0.5 and why.evidence.reasons[0].log_odds > 1
    assert why.evidence.modalities["words"] == pytest.approx(sum(reason.log_odds for reason in why.evidence.reasons))
    assert why.evidence.probability == cuefuse.segment(show, model=story_model)[1].confidence
    [quote] = next(reason.quotes for reason in why.evidence.reasons if reason.text.endswith('" is said'))
    assert quote.words in normalise(" ".join(cuefuse.read_transcript(show).between(quote.start, quote.end).texts))
    assert cli("explain", show, "-m", story_model, "--at", "0:15").out.startswith("No boundary lies within 1 s of 0:15")
    with pytest.raises(CuefuseError, match="runs from 0:00 to"):
        cuefuse.explain(show, model=story_model, at=9999)


def test_evidence_for_many_times_is_that_for_each(story_model, shows):
    model = cuefuse.Model.load(story_model)
    analysis = model.analyse(shows / "show1.vtt")
    times = [*analysis.segments.boundaries(), analysis.scores.starts[2], 2.0]
    together = evidence_at(model, analysis, times)
    alone = [evidence_at(model, analysis, [time])[0] for time in times]
    assert [[r.text for r in e.reasons] for e in together] == [[r.text for r in e.reasons] for e in alone]
    assert [e.probability > 0.5 for e in together[:-1]] == [True] * (len(times) - 2) + [False]
    assert together[-1].candidate is None
