"""Teletext subtitles (ETS 300 706) as DVB carries them (EN 300 472). PyAV's FFmpeg has no decoder for them."""

import unicodedata
from dataclasses import dataclass, field

from cuefuse.io.media.checksum import MIRRORED
from cuefuse.io.media.eia608 import LINGERING

Cue = tuple[float, float, str]

_UNIT = 46
_BLINK = 0.01
"""A subtitle that is replaced within these seconds was stamped wrongly, and is given the usual length."""
_LAST_ROW, _ENHANCEMENTS = 23, 26
_SUBTITLE_TYPES = (2, 5)  # the second is for the hard of hearing
_HAMMING = bytes.fromhex("1502495e6473382fd0c78c9ba1b6fdea")
_NIBBLES = [min(range(16), key=lambda nibble: (byte ^ _HAMMING[nibble]).bit_count()) for byte in range(256)]

_NATIONAL_PLACES = "#$@[\\]^_`{|}~"
_ENGLISH = "£$@←½→↑#—¼‖¾÷"
_NATIONAL_SETS = (
    *(_ENGLISH, "éïàëêùî#èâôûç", "#¤ÉÄÖÅÜ_éäöåü", "#ůčťžýířéáěúš"),  # French, Swedish and Czech
    *("#$§ÄÖÜ^_°äöüß", "ç$¡áéíóú¿üñèà", "£$é°ç→↑#ùàòèì", "#¤ŢÂŞĂÎıţâşăî"),  # German, Spanish, Italian and Romanian
)
_REGIONAL_SETS = {("pol", 0): "#ńąŻŚŁćóężśłź", ("tur", 3): "₺ğİŞÖÇÜĞışöçü"} | {
    (language, 5): "#ËČĆŽĐŠëčćžđš" for language in ("hrv", "scr", "srp", "slv", "bos")
}
"""The same code means other letters in these languages."""
_OTHER_SCRIPTS = ("ara", "bul", "ell", "gre", "heb", "mkd", "rus", "ukr")
_ACCENTS = ["", *"\u0300\u0301\u0302\u0303\u0304\u0306\u0307\u0308\u0323\u030a\u0327\u0332\u030b\u0328\u030c"]
_SUPPLEMENTARY = " ¡¢£$¥#§¤‘“«←↑→↓°±²³×µ¶·÷’”»¼½¾¿" + " " * 16 + "―¹®©™♪€‰α   ⅛⅜⅝⅞ΩÆĐªĦ ĲĿŁØŒºÞŦŊŉĸæđðħıĳŀłøœßþŧŋ "


@dataclass
class _Page:
    """`extras` are letters that replace those at a row and column."""

    language: str | None
    letters: dict[int, int] = field(default_factory=dict)
    rows: dict[int, str] = field(default_factory=dict)
    extras: dict[tuple[int, int], str] = field(default_factory=dict)
    screens: list[tuple[float, str]] = field(default_factory=list)

    def text(self) -> str:
        return "\n".join(
            "".join(self.extras.get((row, column), letter) for column, letter in enumerate(line)).strip()
            for row, line in sorted(self.rows.items())
        ).strip()


class Teletext:
    """The subtitle pages of one stream. `descriptor` is what its programme says of them."""

    def __init__(self, descriptor: bytes) -> None:
        entries = [descriptor[at : at + 5] for at in range(0, len(descriptor) - 4, 5)]
        self._language = entries[0][:3].decode("latin-1").lower() if entries else None
        self._pages = {
            (entry[3] & 7, entry[4]): _Page(entry[:3].decode("latin-1").lower())
            for entry in entries
            if entry[3] >> 3 in _SUBTITLE_TYPES
        }
        self._receiving: dict[int, _Page | None] = {}  # by magazine

    def add(self, time: float, data: bytes) -> None:
        for at in range(1, len(data) - _UNIT + 1, _UNIT):
            if data[at] in (2, 3):
                line = data[at + 4 : at + _UNIT].translate(MIRRORED)
                row, magazine = divmod(_NIBBLES[line[1]] << 4 | _NIBBLES[line[0]], 8)
                if row == 0:
                    self._open_page(time, magazine, [_NIBBLES[byte] for byte in line[2:10]])
                elif page := self._receiving.get(magazine):
                    _add_row(page, row, line[2:])

    def _open_page(self, time: float, magazine: int, header: list[int]) -> None:
        number, erases, is_subtitle, is_serial = header[1] << 4 | header[0], header[3] & 8, header[5] & 8, header[7] & 1
        if is_serial:
            self._receiving.clear()
        if is_subtitle and number != 0xFF:  # which only fills time
            self._pages.setdefault((magazine, number), _Page(self._language))
        page = self._receiving[magazine] = self._pages.get((magazine, number))
        if page:
            national = _REGIONAL_SETS.get((page.language or "", header[7] >> 1), _NATIONAL_SETS[header[7] >> 1])
            page.letters = str.maketrans(_NATIONAL_PLACES, national)
            if erases:
                page.rows, page.extras = {}, {}
            page.screens.append((time, page.text()))

    def pages(self) -> list[tuple[str | None, list[Cue]]]:
        """The language and the cues of each."""
        return [(p.language, _cues(p.screens)) for p in self._pages.values() if p.language not in _OTHER_SCRIPTS]


def _add_row(page: _Page, row: int, data: bytes) -> None:
    if row <= _LAST_ROW:  # colours, boxes and bytes that fail their parity are shown as spaces
        codes = (byte & 0x7F if byte.bit_count() % 2 else 0 for byte in data)
        page.rows[row] = "".join(chr(code) if 0x20 <= code < 0x7F else " " for code in codes).translate(page.letters)
    elif row == _ENHANCEMENTS:
        row = max(page.extras, default=(0, 0))[0]
        for at in range(1, 40, 3):
            bits = int.from_bytes(data[at : at + 3], "little")  # Hamming 24/18
            address, mode, code = (
                bits >> 2 & 1 | bits >> 3 & 0xE | bits >> 4 & 0x30,
                bits >> 10 & 0x1F,
                bits >> 16 & 0x7F,
            )
            if address >= 40:
                row = address - 40 if mode in (1, 4) else row
            elif mode >= 0x0F and code >= 0x20:
                letter = _SUPPLEMENTARY[code - 0x20] if mode == 0x0F else chr(code) + _ACCENTS[mode - 0x10]
                page.extras[row, address] = unicodedata.normalize("NFC", letter)
    page.screens[-1] = page.screens[-1][0], page.text()


def _cues(screens: list[tuple[float, str]]) -> list[Cue]:
    """A page is sent again and again. Its text lasts until it changes."""
    changes = [now for before, now in zip([(0.0, ""), *screens], screens, strict=False) if now[1] != before[1]]
    ends = [time for time, _ in changes[1:]] + [0.0] * bool(changes)
    return [
        (start, end if end > start + _BLINK else start + LINGERING, text)
        for (start, text), end in zip(changes, ends, strict=True)
        if text
    ]
