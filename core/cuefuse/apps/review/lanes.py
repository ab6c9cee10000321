"""Tracks and scores, made small enough to draw. Times are seconds, and values run from 0 to 100."""

from typing import Any

import numpy as np

from cuefuse.base.arrays import Floats
from cuefuse.timeline.tracks import Points, Series, Spans, Text, Track
from cuefuse.timeline.trackset import Tracks
from cuefuse.toolkit.tokens import SENTENCE_END, space_between

MAX_SAMPLES = 12_000
MAX_UNNAMED_COLUMNS = 12
MODALITY_ORDER = {"sound": 0, "picture": 1, "words": 2}
LINE_CHARACTERS = 70


def lanes_of(tracks: Tracks) -> list[dict[str, Any]]:
    """A lane for each cue, by modality; a series shows its first column. What is said has a panel of its own."""
    cues = [(name, track) for name, track in tracks.items() if not _is_speech(track) and not _is_embedding(track)]
    cues.sort(key=lambda cue: MODALITY_ORDER.get(cue[1].modality, len(MODALITY_ORDER)))
    return [
        {
            "name": name.replace("_", " "),
            "modality": track.modality,
            "examined": None if track.examined is None else rounded(track.examined),
            **(curve(track.starts, track.values[:, 0]) if isinstance(track, Series) else _marks(track)),
        }
        for name, track in cues
    ]


def curve(times: Floats, values: Floats) -> dict[str, Any]:
    """At most MAX_SAMPLES of them, each the mean of those that it stands for."""
    if len(times) > MAX_SAMPLES:
        firsts = np.arange(0, len(times), -(-len(times) // MAX_SAMPLES))
        known = np.isfinite(values)
        counts = np.add.reduceat(known.astype(int), firsts)
        sums = np.add.reduceat(np.where(known, values, 0), firsts)
        times, values = times[firsts], np.where(counts, sums / np.maximum(counts, 1), np.nan)
    return {"starts": rounded(times), "values": percentages(_stretched(values))}


def transcript_lines(tracks: Tracks) -> list[dict[str, Any]]:
    """What is said, from the track whose rows are most like sentences. Single words are gathered into lines."""
    spoken = [track for track in tracks.values() if isinstance(track, Text) and _is_speech(track) and len(track)]
    if not spoken:
        return []
    text = max(spoken, key=lambda track: (_sentence_likeness(track), -len(track)))
    are_words = sum(map(len, text.texts)) < 10 * len(text)
    lines: list[dict[str, Any]] = []
    for start, words, speaker in zip(rounded(text.starts), text.texts, text.speakers, strict=True):
        last = lines[-1] if lines and are_words else None
        if last and last["speaker"] == speaker and len(last["text"]) < LINE_CHARACTERS and start - last["start"] < 10:
            last["text"] += space_between(last["text"], words) + words
        else:
            lines.append({"start": start, "text": words, "speaker": speaker})
    return lines


def _sentence_likeness(text: Text) -> float:
    """High when many rows end a sentence, unlike paragraphs, and few do not, unlike caption cues and single words."""
    endings = sum(bool(SENTENCE_END.search(row)) for row in text.texts)
    return endings * endings / len(text)


def rounded(times: Floats) -> Any:
    return times.round(3).tolist()


def percentages(shares: Floats) -> list[int | None]:
    return [round(share * 100) if share == share else None for share in shares.tolist()]


def _is_speech(track: Track) -> bool:
    return isinstance(track, Text) and track.modality == "words"


def _is_embedding(track: Track) -> bool:
    """Many numbered columns, none of which means anything alone."""
    return isinstance(track, Series) and len(track.columns) > MAX_UNNAMED_COLUMNS and track.columns[0].isdigit()


def _marks(track: Track) -> dict[str, Any]:
    values = track.values if isinstance(track, Points | Spans) else np.ones(len(track))
    labels = track.labels if isinstance(track, Points | Spans) else track.texts if isinstance(track, Text) else ()
    return {
        "starts": rounded(track.starts),
        "ends": rounded(track.stops),
        "values": percentages(_stretched(values)),
        "labels": labels if isinstance(track, Text) or len(set(labels)) > 1 else None,
    }


def _stretched(values: Floats) -> Floats:
    """From 0 to 1, with outliers clipped. Values that are all the same are 1, unless they are 0."""
    known = values[np.isfinite(values)]
    if not len(known) or known.min() == known.max():
        return np.where(np.isnan(values), np.nan, values != 0)
    low, high = np.percentile(known, [1, 99.5])
    if low == high:  # the outliers are all that there is to see
        low, high = known.min(), known.max()
    return np.asarray(np.clip((values - low) / (high - low), 0, 1))
