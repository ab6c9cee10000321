"""Whether what was learned with one pipeline still holds under another."""

from collections.abc import Mapping, Sequence

from cuefuse.base.arrays import State
from cuefuse.base.errors import CuefuseError
from cuefuse.config.config import Config
from cuefuse.plugin.wants import Sidecar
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
    if changed:
        raise needs_training(pipeline, f", as it changes the {' and '.join(changed)} that the model was fitted with")
    return state


def require_same_columns(pipeline: Config, trained: Mapping[str, Sequence[str]], tracks: Tracks) -> None:
    """An extractor's series that lacks a column which was trained on would silently count for nothing."""
    for name, columns in trained.items():
        series, extractors = tracks.get(name), pipeline.offer.providers.of(name)
        # The columns of a file beside the recording are up to that file.
        is_fixed = extractors and not any(isinstance(want, Sidecar) for each in extractors for want in each.wants())
        if is_fixed and isinstance(series, Series) and len(series) and (lost := set(columns) - set(series.columns)):
            raise needs_training(pipeline, f", as its {name!r} lacks the column {min(lost)!r} that the model reads")
