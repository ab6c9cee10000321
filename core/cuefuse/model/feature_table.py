"""A whole data set's measurements and labels as one data frame, for people who fit their own models."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

import numpy as np

from cuefuse.base.errors import CuefuseError
from cuefuse.config.config import Config
from cuefuse.model.learning import fit_learner
from cuefuse.model.training import labels_in, targets_of
from cuefuse.timeline.scores import Example
from cuefuse.timeline.segments import UNKNOWN
from cuefuse.toolkit.targets import LEFT_OUT

if TYPE_CHECKING:
    import pandas


def feature_frame(pipeline: Config, examples: Sequence[Example]) -> "pandas.DataFrame":
    import pandas

    spec = pipeline.spec
    for learner in spec.learners.values():
        _, examples = fit_learner(learner, examples, folds=spec.folds, start=None)
    layout = spec.fusion and pipeline.layout(spec.fusion.series_columns([e.tracks for e in examples], {}))
    if not layout:
        raise CuefuseError(f"{pipeline.name} measures nothing in recordings: it needs `candidates` and `fusion`.")
    labels, tables, rows = labels_in(spec, examples), [layout.table(e.tracks) for e in examples], []
    for example, table in zip(examples, tables, strict=True):
        for start, end, targets in zip(table.starts, table.ends, targets_of(spec, table, example, labels), strict=True):
            label = " + ".join(np.array(labels)[targets == 1]) or (UNKNOWN if LEFT_OUT in targets else "")
            rows.append((example.id, example.group, start, end, label))
    frame = pandas.DataFrame(rows, columns=["id", "group", "start", "end", "label"])
    measured = pandas.DataFrame(np.concatenate([table.values for table in tables]), columns=layout.columns)
    frame = pandas.concat([frame, measured.loc[:, ~measured.columns.duplicated()]], axis="columns")
    modalities = dict(zip(layout.columns, layout.modalities, strict=True))
    frame.attrs["modalities"] = {
        name: [column for column in modalities if modalities[column] == name] for name in sorted(set(layout.modalities))
    }
    return frame
