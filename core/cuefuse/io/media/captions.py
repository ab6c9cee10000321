"""Collects the captions inside a file from its packets, with no picture decoded."""

import re

import av
from av.stream import Disposition, Stream
from av.subtitles.subtitle import AssSubtitle

from cuefuse.io.media.demuxer import Demuxer, Packet, is_default, language_of
from cuefuse.io.media.eia608 import LINGERING, Pair, caption_lines, lines_as_text
from cuefuse.io.media.teletext import Cue, Teletext
from cuefuse.timeline.tracks import Text
from cuefuse.toolkit.rolling import each_word_once

_A53 = re.compile(rb"GA94\x03(.).", re.DOTALL)
"""Opens caption data in MPEG-2 user data and in an H.264 or HEVC SEI (ATSC A/53); the byte holds the count."""
_CARRY_A53 = {"mpeg2video", "h264", "hevc"}
_HEADERS = 8192
"""Caption data comes before the picture's own, within so many bytes."""
_VALID_FIRST_FIELD = 0b100


class CaptionCollector:
    """Give it the packets of the picture and of `streams`."""

    def __init__(self, source: Demuxer) -> None:
        self._source = source
        subtitles = [stream for stream in source.container.streams.subtitles if stream in source.streams]
        self._teletext = {s: Teletext(source.teletext[s.id]) for s in subtitles if s.id in source.teletext}
        self._texts = [
            stream
            for stream in subtitles
            if stream.codec_context
            and stream.codec_context.codec.text_sub
            and not stream.disposition & Disposition.forced
        ]
        self.streams = [*self._texts, *self._teletext]
        self._in_pictures = source.picture is not None and source.picture.codec_context.name in _CARRY_A53
        self._pairs: dict[int, list[Pair]] = {}
        self._cues: dict[int, list[Cue]] = {}

    def add_picture(self, time: float, packet: Packet) -> None:
        if self._in_pictures and _A53.search(memoryview(packet)[:_HEADERS]):
            for found in _A53.finditer(data := bytes(packet)):
                self._add_triplets(time, packet, data[found.end() : found.end() + 3 * (found[1][0] & 0x1F)])

    def add_subtitle(self, time: float, length: float, packet: Packet) -> None:
        if teletext := self._teletext.get(packet.stream):
            teletext.add(time, bytes(packet))
            return
        if packet.stream.codec_context.codec.canonical_name == "eia_608":
            self._add_triplets(time, packet, bytes(packet))
            return
        try:
            lines = [
                line.dialogue.decode(errors="replace") for line in packet.decode() if isinstance(line, AssSubtitle)
            ]
        except av.FFmpegError:
            self._source.damage.report(time)
        else:
            cue = time, time + (length or LINGERING), "\n".join(lines)
            self._cues.setdefault(packet.stream_index, []).append(cue)

    def _add_triplets(self, time: float, packet: Packet, data: bytes) -> None:
        for flags, first, second in zip(data[::3], data[1::3], data[2::3], strict=False):
            if flags & 0b111 == _VALID_FIRST_FIELD and (first | second) & 0x7F:  # not padding
                self._pairs.setdefault(packet.stream_index, []).append((time, first, second))

    def captions(self) -> Text:
        """Of the streams that say anything: one in the sound's language, or else the default, or else the first."""
        spoken, picture = language_of(self._source.sound), self._source.picture

        def fitness(language: str | None, is_preferred: bool) -> tuple[int, bool]:
            return (2 * (language == spoken) if spoken and language else 1), is_preferred

        found = [(fitness(language_of(s), is_default(s)), self._text(s)) for s in self._texts]
        for teletext in self._teletext.values():
            found += [(fitness(language, False), _as_text(cues)) for language, cues in teletext.pages()]
        if picture:  # broadcast captions are in the language that is spoken
            found.append((fitness(None, False), self._text(picture)))
        return max(found, key=lambda pair: (len(pair[1]) > 0, pair[0]))[1] if found else lines_as_text([])

    def _text(self, stream: Stream) -> Text:
        if pairs := self._pairs.get(stream.index):
            return caption_lines(sorted(pairs, key=lambda pair: pair[0]))
        return _as_text(sorted(self._cues.get(stream.index, [])))


def _as_text(cues: list[Cue]) -> Text:
    cues = [cue for cue in cues if cue[1] > 0]
    fresh = each_word_once([text for _, _, text in cues])
    return lines_as_text((max(start, 0), end, new) for (start, end, _), new in zip(cues, fresh, strict=True))
