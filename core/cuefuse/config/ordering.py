"""The order in which learners run, which follows from the tracks that they want."""

from collections.abc import Mapping

from cuefuse.config.layers import strings_in
from cuefuse.plugin.extractor import Extractor
from cuefuse.plugin.learner import Learner, Trainable
from cuefuse.plugin.wants import Needs


def insists_on(plugin: Extractor | Trainable, need: Needs) -> bool:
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
        ready += [alias for alias, needs in unmet.items() if not any(insists_on(waiting[alias], n) for n in needs)]
        if not ready:
            wants = "; ".join(f"{alias} wants {needs[0].track!r}" for alias, needs in unmet.items())
            raise ValueError(f"none of these can run first, as they want one another's tracks: {wants}.")
        ordered[ready[0]] = waiting.pop(ready[0])
    return ordered
