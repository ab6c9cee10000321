"""SBV, LRC and SubStation Alpha.

FFmpeg's readers of these are not used: they pass over a line that they cannot read, or take it for speech.
"""

import html
import math
import re
import warnings
from bisect import bisect_right

from cuefuse import CuefuseError, LineError, Reader, Text
from cuefuse_plugins.formats.cues import Cue, parse_cues, transcript_of

_SBV_TIMING = re.compile(r"^[ \t]*(\d+:\d+:\d+\.\d+) ?, ?(?=\d+:)", re.MULTILINE)
_LRC_LINE = re.compile(r"((?:\[\d{1,4}(?::\d\d?){1,2}(?:[.,]\d{1,3})?\]\s*)++)(.*)")
_LRC_TAG = re.compile(r"\[[A-Za-z#]+:.*\]")
_ASS_FIELDS = 10


class SbvReader(Reader):
    """The SBV subtitles of YouTube and Google Meet."""

    name = "sbv"
    suffixes = (".sbv",)

    def transcript(self, text: str) -> Text:
        if text.strip() and not _SBV_TIMING.search(text):
            raise CuefuseError("there is no cue in it. Each begins with a line like 0:01:02.500,0:01:04.000.")
        return transcript_of(parse_cues(_SBV_TIMING.sub(r"\1 --> ", text).replace("[br]", " ")))


class LrcReader(Reader):
    """LRC lyrics, with their offset and word times."""

    name = "lrc"
    suffixes = (".lrc",)

    def transcript(self, text: str) -> Text:
        lines = []
        for number, line in enumerate(map(str.strip, text.split("\n")), 1):
            if match := _LRC_LINE.fullmatch(line):
                lines += [(_lrc_seconds(stamp), match[2]) for stamp in re.findall(r"[\d:.,]+", match[1])]
            elif line and not _LRC_TAG.fullmatch(line):
                raise LineError(number, "a line must begin with a time such as [01:02.50].")
        starts = [*sorted(start for start, _ in lines), math.inf]
        said = transcript_of([Cue(start, starts[bisect_right(starts, start)], words) for start, words in lines])
        offset = re.search(r"(?im)^\[offset: *([-+]?\d{1,9}) *\]", text)
        if not offset:
            return said
        begins, ends = ((edges - int(offset[1]) / 1000).round(3).clip(0) for edges in (said.starts, said.ends))
        return Text(begins, ends, said.texts, said.speakers, meta=said.meta)


class AssReader(Reader):
    """SubStation Alpha subtitles, with their speakers. Comments and drawings are left out."""

    name = "ass"
    suffixes = (".ass", ".ssa")

    def transcript(self, text: str) -> Text:
        from pysubs2 import SSAFile

        if text.strip() and "[events]" not in text.lower():
            raise CuefuseError("not SubStation Alpha: there is no [Events] section.")
        cues = []
        for number, line in enumerate(map(str.strip, text.split("\n")), 1):
            if not line.startswith("Dialogue:"):
                continue
            try:
                with warnings.catch_warnings(action="ignore"):  # of margins and layers, which say nothing
                    (event,) = SSAFile.from_string(line, format_="ass")
                if line.count(",") < _ASS_FIELDS - 1:
                    raise ValueError(line)
            except ValueError as error:
                raise LineError(
                    number, "a line must be like Dialogue: 0,0:01:02.50,0:01:04.00,,,0,0,0,,Text"
                ) from error
            if not re.search(r"\\p[1-9]", event.text):
                words = re.sub(r"\{(?!\\)[^{}]*\}", "", event.text).replace("\\h", " ")
                voice = f"<v {html.escape(event.name)}>" if event.name.strip() else ""
                payload = voice + html.escape(re.sub(r"\\[Nn]", "\n", words), quote=False)
                cues.append(Cue(max(event.start, 0) / 1000, event.end / 1000, payload))
        return transcript_of(cues)


def _lrc_seconds(stamp: str) -> float:
    """Some editors put a colon before the hundredths, so three whole fields are minutes, seconds and hundredths."""
    fields = [float(field) for field in stamp.replace(",", ".").split(":")]
    if len(fields) == 3 and stamp.replace(":", "").isdigit():
        return round(fields[0] * 60 + fields[1] + fields[2] / 100, 3)
    return round(sum(field * 60**place for place, field in enumerate(reversed(fields))), 3)
