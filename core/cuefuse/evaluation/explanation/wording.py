"""Puts what a column showed into everyday words, from what the provider of its track declares."""

import re

from cuefuse.features.predicates import Column, Combination, Declared, Measurement, Window
from cuefuse.features.table import MIXED
from cuefuse.plugin.wants import Gives, Says
from cuefuse.timeline.tracks import Series

NEARBY = 3.0
"""A window that stays within so many seconds of its candidate is "here", and needs no mention."""


def modality_name(modality: str) -> str:
    return "combined" if modality == MIXED else modality


def predicate_text(column: Column, declared: Declared, *, holds: bool) -> str:
    if isinstance(column, Combination):
        return _combination_text(column, declared, holds=holds)
    is_upper_limit = column.below is not None and column.above is None and column.at_least is None
    if column.measure == "change":
        says = _says(column, declared, "fall" if is_upper_limit else "rise")
        return says.yes if holds else says.no
    says = _says(column, declared, column.measure)
    if holds != (is_upper_limit != (column.measure == "distance")):
        return says.yes + _when(column.window)
    outside = f" outside {_noun(declared.require(column.outside))}" if column.outside else ""
    return says.no + outside + _when(column.window)


def contrast_text(column: Measurement, declared: Declared, *, value: float, usual: float) -> str:
    """For a number that differs from what is usual in the recording."""
    if column.measure == "change":
        return _says(column, declared, "rise" if value > usual else "fall").yes
    gives = declared.require(column.track)
    says = _says(column, declared, column.measure)
    if gives.kind is not Series and column.measure in ("count", "share") and value and usual:
        amount = "more" if value > usual else "less"
        return f"there is {amount} of {_rows(column, gives)}{_when(column.window)} than usual"
    return (says.yes if (value > usual) != (column.measure == "distance") else says.no) + _when(column.window)


def pattern_text(track: Gives, label: str, *, supports: bool) -> str:
    """For a track that mattered as a whole, with no one value that stands out."""
    noun = _noun(track) if track.kind is Series else f"the pattern of {_name(track)}"
    return f"{noun} is {'like' if supports else 'unlike'} that of {_with_article(label)}"


def _combination_text(column: Combination, declared: Declared, *, holds: bool) -> str:
    def said(parts: tuple[Column, ...], truth: bool) -> list[str]:
        return [predicate_text(part, declared, holds=truth) for part in parts]

    either = said(column.any, holds)
    joiner = " or " if holds else " and "
    if len(subjects := {text.rpartition(" ")[0] for text in either}) == 1:  # "no music starts or ends"
        either = [f"{subjects.pop()} {' or '.join(text.rpartition(' ')[2] for text in either)}"]
    clauses = [*said(column.all, holds), joiner.join(either), *said(column.none, not holds)]
    return (", and " if holds else ", or ").join(filter(None, clauses))


def _says(column: Measurement, declared: Declared, measure: str) -> Says:
    """The provider's own words, which know nothing of a column's filters, or else words made from its noun."""
    gives = declared.require(column.track)
    topics = [measure] if measure in ("rise", "fall", "std") or gives.kind is not Series else [column.column, ""]
    is_filtered = column.label or column.longer_than or column.value_above
    own = [says for topic in topics for says in gives.says if says.of == topic and not is_filtered]
    if own:
        return Says(*(text.replace("{column}", column.column or "") for text in (own[0].yes, own[0].no)))
    if gives.kind is Series:
        noun = _noun(gives) + (f" ({column.column})" if column.column else "")
        if measure in ("rise", "fall"):
            return Says(f"{noun} {measure}s", f"{noun} does not {measure}")
        yes, no = ("varies", "is steady") if measure == "std" else ("is high", "is low")
        return Says(f"{noun} {yes}", f"{noun} {no}")
    noun = _rows(column, gives)
    bare = _bare(noun)
    match measure:
        case "starts" | "ends":
            return Says(f"{noun} {measure}", f"no {bare} {measure}")
        case "rise" | "fall":
            change = "appears" if measure == "rise" else "goes"
            return Says(f"{noun} {change}", f"no {bare} {change}")
        case "present" | "count" | "share" | "distance":
            return Says(f"there is {noun}", f"there is no {bare}")
    size = "long" if measure == "longest" else "marked"
    return Says(f"there is {_qualified(noun, size)}", f"there is no {size} {bare}")


def _rows(column: Measurement, gives: Gives) -> str:
    """What the rows that the column counts are called."""
    noun = _noun(gives)
    if column.label:
        noun = column.label if noun in column.label else f'{noun} ("{column.label}")'
    if column.value_above is not None:
        noun = _qualified(noun, "strong")
    return noun + (f" of over {column.longer_than:g} s" if column.longer_than else "")


def _when(window: Window) -> str:
    first, last = window.offset or (-(window.before or 0), window.after or 0)
    if first < 0 < last or first == last == 0:
        return ""
    side, (near, far) = "after" if last > 0 else "before", sorted((abs(first), abs(last)))
    if far <= NEARBY:
        return f" just {side}"
    return f" {near:g} to {far:g} s {side}" if near else f" in the {far:g} s {side}"


def _name(gives: Gives) -> str:
    return gives.track.replace("_", " ")


def _noun(gives: Gives) -> str:
    return gives.noun or (f"the {_name(gives)}" if gives.kind is Series else f"a stretch of {_name(gives)}")


def _bare(noun: str) -> str:
    return re.sub(r"^(an?|the) ", "", noun)


def _qualified(noun: str, adjective: str) -> str:
    return f"{'a ' if _bare(noun) != noun else ''}{adjective} {_bare(noun)}"


def _with_article(noun: str) -> str:
    return f"{'an' if noun[:1] in 'aeiou' else 'a'} {noun}"
