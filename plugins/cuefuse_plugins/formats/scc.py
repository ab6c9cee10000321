"""Scenarist files: broadcast captions as the CEA-608 byte pairs that carry them.

FFmpeg's reader is not used: it drops a pop-on caption's last characters and the file's last line, and it takes
non-drop timecode for clock time.
"""

import re
from collections.abc import Iterator
from dataclasses import replace

from cuefuse import Content, LineError, Reader, Text, caption_lines, times

FRAME = 1001 / 30000

_TIMECODE = re.compile(r"(\d\d)[:;](\d\d)[:;]\d\d([:;.,])")
_PAIR = re.compile("[0-9a-fA-F]{4}")


class SccReader(Reader):
    """Scenarist closed captions (CC1): pop-on, roll-up and paint-on, each word once."""

    name = "scc"
    suffixes = (".scc",)

    def content(self, text: str) -> Content | None:
        return "transcript" if text.lstrip().startswith("Scenarist_SCC") else None

    def transcript(self, text: str) -> Text:
        return replace(
            caption_lines(_byte_pairs(text)), meta={"programme_start": _programme_start(text), "keeps_timecode": True}
        )


def _programme_start(text: str) -> float:
    """Broadcast masters start on a whole hour of timecode, usually 01 or 10, after up to two minutes of leader."""
    first = _TIMECODE.search(text)
    hour = first and int(first[1]) + (int(first[2]) >= 58)
    return (times.timecode_frames(f"{hour:02}:00:00{first[3]}00", 30) or 0) * FRAME if first else 0.0


def _byte_pairs(text: str) -> Iterator[tuple[float, int, int]]:
    """A pair for each frame, with its time."""
    for number, line in enumerate(map(str.strip, text.split("\n")), 1):
        if not line or line.startswith("Scenarist_SCC"):
            continue
        timecode, *words = line.split()
        frame = times.timecode_frames(timecode, 30)
        if frame is None or not all(map(_PAIR.fullmatch, words)):
            raise LineError(number, "a line must be a timecode and groups of four hexadecimal digits.")
        for offset, word in enumerate(words):
            yield round((frame + offset) * FRAME, 3), int(word[:2], 16), int(word[2:], 16)
