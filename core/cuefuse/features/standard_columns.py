"""The measurements that a branch takes of a track when it names the track alone."""

from collections.abc import Sequence

from cuefuse.features.predicates import Measure, Measurement, Window
from cuefuse.fusion.components import WIDE
from cuefuse.plugin.wants import Gives
from cuefuse.timeline.tracks import Series


def standard_columns(track: Gives, windows: Sequence[float], *, of_spans: bool, width: int) -> list[Measurement]:
    """`of_spans` says that the candidates are spans; `width` is a series' number of columns."""
    here, near, far = Window(), Window(around=min(windows)), Window(around=max(windows))
    sides = [side for seconds in windows for side in (Window(before=seconds), Window(after=seconds))]
    arounds = [Window(around=seconds) for seconds in windows]
    wanted: list[tuple[Measure, Sequence[Window]]]
    if track.kind is Series and width > WIDE:
        wanted = [("mean" if of_spans else "value", [here])]
    elif track.kind is Series and of_spans:
        wanted = [("mean", [here, *arounds]), ("std", [here, near]), ("max", [here])]
    elif track.kind is Series:
        wanted = [("value", [here]), ("mean", sides), ("change", arounds)]
    else:
        at, spread = (here, [here, *arounds]) if of_spans else (near, sides)
        wanted = [("count", spread), ("distance", [far])]
        wanted += [("share", spread), ("longest", [at])] if "ends" in track.kind.row_fields else []
        wanted += [("max", [at])] if "values" in track.kind.row_fields else []
    return [Measurement(track=track.track, measure=measure, window=w) for measure, places in wanted for w in places]
