"""Whether what was learned with one pipeline still holds under another."""

from collections.abc import Mapping, Sequence

from cuefuse.base.arrays import State
from cuefuse.base.errors import CuefuseError
from cuefuse.config.config import Config
from cuefuse.timeline.tracks import Series
from cuefuse.timeline.trackset import Tracks


def needs_training(pipeline: Config, why: str = "") -> CuefuseError:
    return CuefuseError(f"{pipeline.name} must be trained first{why}: cuefuse train DATA -p {pipeline.name} -o MODEL")


def state_under(pipeline: Config, trained: Config, state: State) -> State:
    """The state for `pipeline` to run with. Raises CuefuseError if it changes a part that learned something."""
    old, new = trained.spec, pipeline.spec
    changed = [part for part in ("learners", "table", "fusion") if getattr(old, part) != getattr(new, part)]
    if old.detects != new.detects:
        changed.append("candidates")
    if new.decoder and type(new.decoder) is not type(old.decoder):
        state = state | {"decoder": {}}
        changed += [] if new.decoder.works_untrained else ["decoder"]
    if changed := changed or _changed_measurements(pipeline, trained):
        raise needs_training(pipeline, f", as it changes the {' and '.join(changed)} that the model was fitted with")
    return state


def _changed_measurements(pipeline: Config, trained: Config) -> list[str]:
    """The extractors that something fitted reads, and whose new settings make them measure another thing."""
    read = [*trained.fused_tracks(), *(need.track for each in trained.spec.learners.values() for need in each.wants())]
    before = {type(extractor): extractor for extractor in reversed(trained.track_index.providers.behind(read))}
    after = {type(extractor): extractor for extractor in reversed(pipeline.track_index.providers.behind(read))}
    return [
        f"{new.name} extractor"
        for kind, new in after.items()
        if new != (old := before.get(kind, new)) and not new.measures_like(old)
    ]


def require_same_columns(
    pipeline: Config, trained: Config, columns: Mapping[str, Sequence[str]], tracks: Tracks
) -> None:
    """A series that lost a trained column to its extractor's new settings would silently count for nothing."""
    for name, series in tracks.items():
        lost = set(columns.get(name, ())) - set(series.columns) if isinstance(series, Series) and len(series) else None
        if lost and pipeline.track_index.providers.of(name) != trained.track_index.providers.of(name):
            raise needs_training(pipeline, f", as its {name!r} lacks the column {min(lost)!r} that the model reads")
