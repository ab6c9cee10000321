"""Which plugin wants which track: whether its wants can be met, and the order in which learners run."""

from collections.abc import Iterable, Iterator, Mapping

from pydantic import ValidationInfo

from cuefuse.config.normalising import strings_in
from cuefuse.features.references import TrackIndex, track_index_in
from cuefuse.plugin.extractor import Extractor
from cuefuse.plugin.guard import as_plugin_error
from cuefuse.plugin.learner import Learner, Trainable
from cuefuse.plugin.streams import Stream
from cuefuse.plugin.wants import Needs


def _insists_on(plugin: Extractor | Trainable, need: Needs) -> bool:
    """False for an optional track that the plugin only wants by default, which a pipeline need not provide."""
    return not need.optional or need.track in strings_in(plugin.model_dump(exclude_defaults=True))


def in_order(learners: Mapping[str, Learner]) -> dict[str, Learner]:
    """Each learner after those whose tracks it wants, and otherwise as listed. Raises ValueError for a circle."""
    waiting, ordered = dict(learners), {}
    while waiting:
        pending = {gives.track for learner in waiting.values() for gives in learner.provides()}
        unmet = {alias: [need for need in each.wants() if need.track in pending] for alias, each in waiting.items()}
        ready = [alias for alias, needs in unmet.items() if not needs]
        # A circle is broken at a learner that can do without.
        ready += [alias for alias, needs in unmet.items() if not any(_insists_on(waiting[alias], n) for n in needs)]
        if not ready:
            wants = "; ".join(f"{alias} wants {needs[0].track!r}" for alias, needs in unmet.items())
            raise ValueError(f"none of these can run first, as they want one another's tracks: {wants}.")
        ordered[ready[0]] = waiting.pop(ready[0])
    return ordered


def learners_behind(learners: Mapping[str, Learner], tracks: Iterable[str]) -> tuple[dict[str, Learner], list[str]]:
    """The learners that these tracks come from, in order, and the extractors' tracks that it all rests on."""
    wanted, needed = dict.fromkeys(tracks), []
    for alias, learner in reversed(list(learners.items())):
        if given := [gives.track for gives in learner.provides() if gives.track in wanted]:
            needed.append(alias)
            wanted = dict.fromkeys(
                [*(name for name in wanted if name not in given), *(n.track for n in learner.wants())]
            )
    return {alias: learners[alias] for alias in reversed(needed)}, list(wanted)


def unmet_wants(plugin: Extractor | Trainable, track_index: TrackIndex) -> Iterator[str]:
    """What is wrong with a plugin's wants, given the tracks that there are."""
    needs = [want for want in plugin.wants() if isinstance(want, Needs)]
    streams = [want for want in plugin.wants() if isinstance(want, Stream)]
    if len(streams) > 1:
        yield "an extractor may want one stream of sound or frames. Make it two extractors."
    for track in {name for want in streams for name in (want.over, want.at) if name} - {need.track for need in needs}:
        yield f"its stream is limited by the track {track!r}, so it must also declare Needs({track!r})."
    for need in needs:
        try:
            kind = track_index.require(need.track).kind
        except ValueError as error:
            if _insists_on(plugin, need):
                yield str(error)
        else:
            if not issubclass(kind, need.kind):
                yield f"it needs {need.track!r} as {need.kind.__name__}, but that is a track of {kind.__name__}."


def with_wants_met(plugin: Trainable, info: ValidationInfo) -> Trainable:
    with as_plugin_error(plugin):
        causes = list(unmet_wants(plugin, track_index)) if (track_index := track_index_in(info.context)) else []
    if causes:
        raise ValueError(" ".join(causes))
    return plugin
