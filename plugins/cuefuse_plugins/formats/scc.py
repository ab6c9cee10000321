"""Scenarist files: broadcast captions as the CEA-608 byte pairs that carry them.

FFmpeg's reader is not used: it drops a pop-on caption's last characters and the file's last line, and it takes
non-drop timecode for clock time.
"""

import re
from collections.abc import Iterator

from cuefuse import Content, LineError, Reader, Text, times
from cuefuse_plugins.formats.cues import Row, text_of

FRAME = 1001 / 30000
LAST_CAPTION_SECONDS = 4.0

_PAIR = re.compile("[0-9a-fA-F]{4}")
_BASIC = dict(zip(b"*\\^_`{|}~\x7f", "áéíóúç÷Ññ█", strict=True))
_SPECIAL = "®°½¿™¢£♪à èâêîôû"
_EXTENDED = {0x12: "ÁÉÓÚÜü‘¡*’—©℠•“”ÀÂÇÈÊËëÎÏïÔÙùÛ«»", 0x13: "ÃãÍÌìÒòÕõ{}\\^_|~ÄäÖöß¥¤¦ÅåØø┌┐└┘"}

LOAD, BACKSPACE, ERASE_SHOWN, CARRIAGE_RETURN, ERASE_LOADED, SHOW_LOADED = 0x20, 0x21, 0x2C, 0x2D, 0x2E, 0x2F
ROLL_UP, PAINT_ON, TEXT_SERVICE = (0x25, 0x26, 0x27), 0x29, (0x2A, 0x2B)


class SccReader(Reader):
    """Scenarist closed captions (CC1): pop-on, roll-up and paint-on, each word once."""

    name = "scc"
    suffixes = (".scc",)

    def content(self, text: str) -> Content | None:
        return "transcript" if text.lstrip().startswith("Scenarist_SCC") else None

    def transcript(self, text: str) -> Text:
        screen = _Screen()
        last_control = None
        for time, first, second in _byte_pairs(text):
            if not 0x10 <= first < 0x20:
                screen.type(time, "".join(_BASIC.get(byte, chr(byte)) for byte in (first, second) if byte >= 0x20))
                last_control = None
            elif (first, second) == last_control:  # control codes are sent twice, in case one is lost
                last_control = None
            else:
                screen.control(time, first, second)
                last_control = first, second
        screen.clear(screen.last_typed + LAST_CAPTION_SECONDS)
        return text_of(screen.rows)


def _byte_pairs(text: str) -> Iterator[tuple[float, int, int]]:
    """A pair for each frame, with its time and without its parity bits."""
    for number, line in enumerate(map(str.strip, text.split("\n")), 1):
        if not line or line.startswith("Scenarist_SCC"):
            continue
        timecode, *words = line.split()
        frame = times.timecode_frames(timecode, 30)
        if frame is None or not all(map(_PAIR.fullmatch, words)):
            raise LineError(number, "a line must be a timecode and groups of four hexadecimal digits.")
        for offset, word in enumerate(words):
            yield round((frame + offset) * FRAME, 3), int(word[:2], 16) & 0x7F, int(word[2:], 16) & 0x7F


class _Screen:
    """Follows the words, not their places. A row ends when it is erased or the next one begins."""

    def __init__(self) -> None:
        self.rows: list[Row] = []
        self.loaded: list[str] = []
        self.shown: list[str] = []
        self.shown_since = self.last_typed = 0.0
        self.pops_on = True
        self.at_new_line = False
        self.is_first_channel = self.is_captions = True

    def type(self, time: float, characters: str, *, replacing: bool = False) -> None:
        if not (self.is_first_channel and self.is_captions and (characters or replacing)):
            return
        if not self.pops_on and (self.at_new_line or not self.shown):
            self.clear(time)
        memory = self.loaded if self.pops_on else self.shown
        if replacing and memory:
            memory.pop()
        memory += characters
        self.at_new_line, self.last_typed = False, time

    def clear(self, time: float) -> None:
        self.rows.append((self.shown_since, time, "".join(self.shown), ""))
        self.shown, self.shown_since = [], time

    def control(self, time: float, first: int, second: int) -> None:
        self.is_first_channel = first < 0x18
        if not self.is_first_channel or second < 0x20:
            return
        if second >= 0x40:  # the cursor moves to a row
            self._new_line()
        elif first == 0x11:  # a change of style takes the place of a space
            self.type(time, _SPECIAL[second - 0x30] if second >= 0x30 else " ")
        elif first in _EXTENDED:  # follows a plain stand-in, for decoders that lack it
            self.type(time, _EXTENDED[first][second - 0x20], replacing=True)
        elif first in (0x14, 0x15):
            self._command(time, second)

    def _new_line(self) -> None:
        self.loaded.append(" ")
        self.at_new_line = True

    def _command(self, time: float, code: int) -> None:
        if code in (LOAD, PAINT_ON, *ROLL_UP):
            self.pops_on, self.is_captions = code == LOAD, True
        elif code in TEXT_SERVICE:
            self.is_captions = False
        elif code == BACKSPACE:
            self.type(time, "", replacing=True)
        elif code == CARRIAGE_RETURN:
            self._new_line()
        elif code == ERASE_SHOWN:
            self.clear(time)
        elif code == ERASE_LOADED:
            self.loaded = []
        elif code == SHOW_LOADED:
            self.clear(time)
            self.shown, self.loaded, self.last_typed = self.loaded, [], time
