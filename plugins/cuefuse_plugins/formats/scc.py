"""Scenarist files: broadcast captions as the CEA-608 byte pairs that carry them.

FFmpeg's reader is not used: it drops a pop-on caption's last characters and the file's last line, and it takes
non-drop timecode for clock time.
"""

import re
from collections.abc import Iterator
from dataclasses import replace

from cuefuse import LineError, Reader, Text, caption_lines, times

FRAME = 1001 / 30000

_PAIR = re.compile("[0-9a-fA-F]{4}")


class SccReader(Reader):
    """Scenarist closed captions (CC1): pop-on, roll-up and paint-on, each word once."""

    name = "scc"
    suffixes = (".scc",)
    signature = r"\A\s*Scenarist_SCC"

    def transcript(self, text: str) -> Text:
        pairs, first = list(_byte_pairs(text)), re.search(r"\d\d[:;]\d\d[:;]\d\d([:;.,])", text)
        hour = (times.timecode_frames(f"01:00:00{first[1] if first else ':'}00", 30) or 0) * FRAME  # less if it drops
        start = times.programme_start(pairs[0][0], hour=hour) if pairs else 0.0
        return replace(caption_lines(pairs), meta={"programme_start": start, "keeps_timecode": True})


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
