"""Which columns of which files are a table's features."""

import logging
from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from cuefuse.base.arrays import Floats
from cuefuse.base.errors import CuefuseError, suggestion
from cuefuse.config.table_section import TableSource
from cuefuse.model.tables.sheets import TableFile, folded, matches

log = logging.getLogger(__name__)

UNNAMED = "features"
"""The modality of a single file's columns, where the pipeline gives them none."""


class Feature(NamedTuple):
    """`file` is the stem of the file that held the column in training, if there were several."""

    name: str
    modality: str
    file: str


def features_in(source: TableSource, files: Sequence[TableFile]) -> list[Feature]:
    """Every column that plays no other part."""
    stems = [file.path.stem for file in files] if len(files) > 1 else [""]
    if len(set(stems)) < len(stems):
        raise CuefuseError(f"{files[-1].path}: each file of a table needs a name of its own, which is its modality.")
    numeric = [[name for name in file.features if not file.holds_words(name)] for file in files]
    for file, kept in zip(files, numeric, strict=True):
        if words := sorted(set(file.features) - set(kept)):
            log.warning("%s: left out %s, as a feature must be a number.", file.path, ", ".join(map(repr, words)))
    names = [name for kept in numeric for name in kept]
    for modality, patterns in source.modalities.items():
        if not any(matches(name, patterns) for name in names):
            hint = suggestion(patterns[0], names[:40]) if patterns else ""
            raise CuefuseError(f"{files[0].path}: no column matches table.modalities.{modality}. {hint}")
    if not names:
        raise CuefuseError(f"{files[0].path}: has no column of features.")

    def modality_of(name: str, stem: str) -> str:
        return next((key for key, patterns in source.modalities.items() if matches(name, patterns)), stem or UNNAMED)

    return [Feature(n, modality_of(n, stem), stem) for kept, stem in zip(numeric, stems, strict=True) for n in kept]


def feature_values(features: Sequence[Feature], files: Sequence[TableFile], *, blank: float | None) -> Floats:
    """Shape (rows, features), NaN where missing. A whole modality may be absent from the files, but no part of one."""
    values = np.full((max(int(file.rows.max()) for file in files) + 1, len(features)), np.nan, order="F")
    holders = _holders(features, files)
    if not any(holders):
        raise CuefuseError(f"{files[0].path}: has none of the model's columns, such as {features[0].name!r}.")
    for modality in dict.fromkeys(feature.modality for feature in features):
        columns = [column for column, feature in enumerate(features) if feature.modality == modality]
        if not any(holders[column] for column in columns):
            log.warning("The table has no columns of the modality %r, so it is judged without them.", modality)
            continue
        for column in columns:
            if (file := holders[column]) is None:
                raise CuefuseError(
                    f"{files[0].path}: lacks the column {features[column].name!r}, which the model reads."
                )
            values[file.rows, column] = file.numbers(features[column].name)
        if blank is not None:
            values[np.ix_((values[:, columns] == blank).all(axis=1), columns)] = np.nan
    return values


def _holders(features: Sequence[Feature], files: Sequence[TableFile]) -> list[TableFile | None]:
    """The file that holds each feature. Where files share a column's name, it goes by their stems or headers."""
    uses = Counter(folded(feature.name) for feature in features)
    headers: dict[str, set[str]] = {}
    for feature in features:
        headers.setdefault(feature.file, set()).add(folded(feature.name))

    def stem_in_training(file: TableFile) -> str | None:
        alike = [stem for stem, header in headers.items() if header == set(map(folded, file.features))]
        return file.path.stem if file.path.stem in headers else alike[0] if len(alike) == 1 else None

    stems = {file: stem_in_training(file) for file in files}
    holders = []
    for feature in features:
        name = folded(feature.name)
        having = [file for file in files if name in file.columns]
        if uses[name] > 1 or len(having) > 1:
            if unplaced := [file for file in having if stems[file] is None]:
                raise CuefuseError(
                    f"{unplaced[0].path}: its column {feature.name!r} is in several files. "
                    f"Name the files as they were in training: {', '.join(headers) or 'one file'}."
                )
            having = [file for file in having if stems[file] == feature.file]
        if len(having) > 1:
            raise CuefuseError(f"{having[1].path}: has the same columns as {having[0].path}. Give one table at a time.")
        holders.append(having[0] if having else None)
    return holders
