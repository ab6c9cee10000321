"""Each kind's contract check fails a plugin that breaks it."""

import numpy as np
import pytest

import cuefuse
from cuefuse.demo import BULLETIN
from cuefuse.testing import check_plugin


def plugin_of(kind, name="faulty", **members):
    """Each method is given as a function of its arguments, without `self`."""
    methods = {key: staticmethod(value) if callable(value) else value for key, value in members.items()}
    return type("Faulty", (kind,), {"__doc__": "It has a fault.", "__module__": __name__, "name": name, **methods})()


def extractor(want, extract):
    return plugin_of(cuefuse.Extractor, provides=lambda: GIVES, wants=lambda: [want], extract=extract)


def learner(want, apply):
    return plugin_of(cuefuse.Learner, provides=lambda: GIVES, wants=lambda: [want], apply=apply)


def reshaper(kind, transform):
    return plugin_of(kind, fit=lambda X, y: {}, transform=transform, describe=lambda state, columns: list(columns))


def writer(segments, name="faulty", suffix=".faulty"):
    return plugin_of(cuefuse.Writer, name, suffix=suffix, segments=segments)


def crash(*_):
    raise RuntimeError("it ran")


def starts(segments):
    return " ".join(str(segment.start) for segment in segments)


def marks_after(_):
    return {"marks": cuefuse.Points([1])}


GIVES = [cuefuse.Gives("marks", cuefuse.Points, "sound")]
FAULTS = {
    "its want is unmet": (extractor(cuefuse.Sidecar(".absent.csv"), crash), "name a recording"),
    "it gives nothing": (extractor(cuefuse.Transcript(), lambda inputs: {}), "gave no track"),
    "it counts on an optional track": (
        extractor(cuefuse.Needs("words", optional=True), lambda inputs: marks_after(inputs.tracks["words"])),
        "words",
    ),
    "it counts on optional sound": (
        extractor(cuefuse.Sound(rate=8000, optional=True), lambda inputs: marks_after(next(inputs.sound()))),
        "StopIteration",
    ),
    "a learner's want is unmet": (learner(cuefuse.Needs("absent"), crash), "name a recording"),
    "it builds on a learner": (learner(cuefuse.Needs("jingle"), crash), "it ran"),
    "a titler's want is unmet": (
        plugin_of(cuefuse.Titler, wants=lambda: [cuefuse.Needs("absent")], titles=crash),
        "name a recording",
    ),
    "it detects nothing": (
        plugin_of(cuefuse.Decoder, detects=True, decode=lambda *_: cuefuse.Segments([])),
        "must find",
    ),
    "it writes junk": (writer(lambda segments: "junk"), "another text"),
    "it writes no JSON": (writer(starts, suffix=".faulty.json"), "what the suffix"),
    "its reader cannot read it": (writer(starts, name="audacity"), "the reader 'audacity'"),
    "it reads nothing": (plugin_of(cuefuse.Reader, suffixes=(".faulty",)), "write labels"),
    "it reads junk": (
        plugin_of(cuefuse.Reader, suffixes=(".faulty",), labels=lambda text: [text]),
        "must give Segments",
    ),
    "no predicate is known": (reshaper(cuefuse.Binarizer, lambda state, X: X * np.nan), "known predicates"),
    "it forgets its input": (reshaper(cuefuse.Transform, lambda state, X: X * 0), "depend on the row"),
    "all is equally far": (plugin_of(cuefuse.Distance, between=lambda a, b: np.zeros((len(a), len(b)))), "further"),
}


@pytest.mark.parametrize("fault", FAULTS)
def test_the_check_fails(fault):
    plugin, message = FAULTS[fault]
    with pytest.raises(AssertionError, match=message):
        check_plugin(plugin)


def test_a_reader_is_tried_on_the_file_that_is_named():
    reader = cuefuse.Registry().find("vtt", kind="reader").load()()
    check_plugin(reader, BULLETIN.with_suffix(".vtt"))
    with pytest.raises(AssertionError, match="must find rows"):
        check_plugin(reader, BULLETIN.with_suffix(".chapters.csv"))
