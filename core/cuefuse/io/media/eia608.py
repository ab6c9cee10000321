"""EIA-608 (CEA-608) closed captions, from their byte pairs to timed lines.

FFmpeg's decoder is not used: it times a caption by its end, and repeats the lines of a roll-up.
"""

from collections.abc import Iterable

from cuefuse.timeline.tracks import Text

Pair = tuple[float, int, int]
"""A time in seconds and two bytes of the first field, with or without their parity bits."""

LINGERING = 4.0
"""The seconds that a rolling line, or the very last caption, is taken to last once it is complete."""

_BASIC = dict(zip(b"*\\^_`{|}~\x7f", "áéíóúç÷Ññ█", strict=True))
_SPECIAL = "®°½¿™¢£♪à èâêîôû"
_EXTENDED = {0x12: "ÁÉÓÚÜü‘¡*’—©℠•“”ÀÂÇÈÊËëÎÏïÔÙùÛ«»", 0x13: "ÃãÍÌìÒòÕõ{}\\^_|~ÄäÖöß¥¤¦ÅåØø┌┐└┘"}

_LOAD, _BACKSPACE, _ERASE_SHOWN, _CARRIAGE_RETURN, _ERASE_LOADED, _SHOW_LOADED = 0x20, 0x21, 0x2C, 0x2D, 0x2E, 0x2F
_ROLL_UP, _PAINT_ON, _TEXT_SERVICE = (0x25, 0x26, 0x27), 0x29, (0x2A, 0x2B)


def caption_lines(pairs: Iterable[Pair]) -> Text:
    """Channel CC1 in any mode: a row for each pop-on caption as it is shown, and for each other line as it is typed."""
    screen = _Screen()
    last_control = None
    for time, *pair in pairs:
        first, second = (int(byte) & 0x7F for byte in pair)
        if not 0x10 <= first < 0x20:
            screen.type(time, "".join(_BASIC.get(byte, chr(byte)) for byte in (first, second) if byte >= 0x20))
            last_control = None
        elif (first, second) == last_control:  # control codes are sent twice, in case one is lost
            last_control = None
        else:
            screen.control(time, first, second)
            last_control = first, second
    screen.clear(screen.last_typed + LINGERING)
    return lines_as_text(screen.rows)


def lines_as_text(rows: Iterable[tuple[float, float, str]]) -> Text:
    """The (start, end, text) rows that say anything, in order and each on one line."""
    said = sorted((row for row in rows if row[2].strip()), key=lambda row: row[0])
    return Text(
        [start for start, _, _ in said],
        [max(start, end) for start, end, _ in said],
        [" ".join(text.split()) for _, _, text in said],
    )


class _Screen:
    """Follows the words, not their places. A row ends when it is erased or the next one begins."""

    def __init__(self) -> None:
        self.rows: list[tuple[float, float, str]] = []
        self.loaded: list[str] = []
        self.shown: list[str] = []
        self.shown_since = self.last_typed = 0.0
        self.mode = _ROLL_UP[0]  # a capture that starts amid a live caption misses the code that says so
        self.at_new_line = False
        self.is_first_channel = self.is_captions = True

    def type(self, time: float, characters: str, *, replacing: bool = False) -> None:
        if not (self.is_first_channel and self.is_captions and (characters or replacing)):
            return
        if self.mode != _LOAD and (self.at_new_line or not self.shown):
            self.clear(time)
        memory = self.loaded if self.mode == _LOAD else self.shown
        if replacing and memory:
            memory.pop()
        memory += characters
        self.at_new_line, self.last_typed = False, time

    def clear(self, time: float) -> None:
        end = min(time, self.last_typed + LINGERING) if self.mode in _ROLL_UP else time
        self.rows.append((self.shown_since, end, "".join(self.shown)))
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
        if code in (_LOAD, _PAINT_ON, *_ROLL_UP):
            if code == _LOAD and self.mode in _ROLL_UP:
                self.clear(time)
            self.mode, self.is_captions = code, True
        elif code in _TEXT_SERVICE:
            self.is_captions = False
        elif code == _BACKSPACE:
            self.type(time, "", replacing=True)
        elif code == _CARRIAGE_RETURN:
            self._new_line()
        elif code == _ERASE_SHOWN:
            self.clear(time)
        elif code == _ERASE_LOADED:
            self.loaded = []
        elif code == _SHOW_LOADED:
            self.clear(time)
            self.mode, self.shown, self.loaded, self.last_typed = _LOAD, self.loaded, [], time
