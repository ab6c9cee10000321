"""Turns the cues at some places into short lists of reasons."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

from cuefuse.evaluation.explanation.ablation import CueEffect
from cuefuse.evaluation.explanation.wording import modality_name
from cuefuse.model.model import Model
from cuefuse.plugin.guard import as_plugin_error
from cuefuse.plugin.remarks import Moment, Quote, Remark, Remarking
from cuefuse.timeline.trackset import Tracks

MOST_REASONS = 6
NEGLIGIBLE = 0.02
"""Log-odds too small to count."""


@dataclass(frozen=True)
class Reason:
    """`log_odds` is what the answer would lose, to one decimal, if this cue were as it usually is in the recording."""

    text: str
    modality: str
    log_odds: float
    quotes: tuple[Quote, ...] = ()


def reasons_from(
    cues: Iterable[CueEffect], model: Model, tracks: Tracks, label: str, spans: Sequence[tuple[float, float]]
) -> list[list[Reason]]:
    """For each place, the strongest reason first. Cues that say the same are one reason."""
    found: list[dict[tuple[str, str], Reason]] = [{} for _ in spans]
    for cue in cues:
        places = [place for place, effect in enumerate(cue.effects) if abs(effect) >= NEGLIGIBLE]
        moments = [Moment(cue.track, label, *spans[place], bool(cue.effects[place] > 0)) for place in places]
        for place, remark in zip(places, _remarks(model, tracks, cue.track, moments), strict=True):
            remark = remark or Remark(cue.texts[place])
            key = remark.text, modality_name(cue.modality)
            so_far = found[place].get(key, Reason(*key, 0.0, remark.quotes))
            found[place][key] = replace(so_far, log_odds=so_far.log_odds + float(cue.effects[place]))
    return [_shortened(list(own.values())) for own in found]


def sums_by_modality(reasons: Iterable[Reason]) -> dict[str, float]:
    sums: dict[str, float] = {}
    for reason in reasons:
        sums[reason.modality] = round(sums.get(reason.modality, 0) + reason.log_odds, 1)
    return sums


def _shortened(reasons: list[Reason]) -> list[Reason]:
    """The strongest few, and then the rest of each modality as one, so that nothing is missing from its sum."""
    ranked = sorted(reasons, key=lambda reason: -abs(reason.log_odds))
    shown = [reason for reason in ranked[:MOST_REASONS] if round(reason.log_odds, 1)]
    rest = ranked[len(shown) :]
    for modality in dict.fromkeys(reason.modality for reason in rest):
        total = sum(each.log_odds for each in rest if each.modality == modality)
        shown.append(Reason(f"smaller cues ({modality})", modality, total))
    return [replace(reason, log_odds=rounded) for reason in shown if (rounded := round(reason.log_odds, 1))]


def _remarks(model: Model, tracks: Tracks, track: str, moments: Sequence[Moment]) -> Sequence[Remark | None]:
    """From the plugin that provides the track, if it has any to make."""
    learners, states = model.pipeline.spec.learners, model.state.get("learners", {})
    providers = [
        *((own, states.get(alias)) for alias, own in learners.items() if track in (g.track for g in own.provides())),
        *((extractor, None) for extractor in model.pipeline.track_index.providers.of(track)),
    ]
    for plugin, state in providers[:1]:
        if moments and isinstance(plugin, Remarking):
            with as_plugin_error(plugin):
                return plugin.remarks(state or {}, tracks, moments)
    return [None] * len(moments)
