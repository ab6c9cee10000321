"""FFmpeg's metadata file, from which it embeds chapters."""

import math
import re

from cuefuse import LineError, Reader, Segment, Segments, Writer, headings, times

HEADER = ";FFMETADATA"
_ENTRY = re.compile(r"(?:[^\\\n]|\\.)++", re.DOTALL)  # runs on over an escaped line end


class FfmetadataReader(Reader):
    """The chapters of an FFmpeg metadata file."""

    name = "ffmetadata"
    suffixes = (".ffmetadata", ".ffmeta", ".txt", ".ini")
    signature = rf"\A\s*{HEADER}"

    def labels(self, text: str) -> Segments:
        chapters: list[tuple[int, dict[str, str]]] = []
        tags: dict[str, str] = {}
        line, position = 1, 0
        for entry in _ENTRY.finditer(text):
            line, position = line + text.count("\n", position, entry.start()), entry.start()
            if entry[0].startswith("["):
                tags = {}
                if entry[0].startswith("[CHAPTER]"):
                    chapters.append((line, tags))
            else:
                key, _, value = entry[0].partition("=")
                tags[key.strip().lower()] = re.sub(r"\\(.)", r"\1", value, flags=re.DOTALL).strip()
        return Segments(headings.from_headings(_segment(line, tags) for line, tags in chapters))


class FfmetadataWriter(Writer):
    """Chapters for `ffmpeg -i IN -i FILE -map_chapters 1`."""

    name = "ffmetadata"
    suffix = ".ffmetadata"

    def segments(self, segments: Segments) -> str:
        chapters = (
            f"[CHAPTER]\nTIMEBASE=1/1000\nSTART={times.milliseconds(s.start)}\nEND={times.milliseconds(s.end)}\n"
            f"title={_escaped(headings.heading(s))}\nlabel={_escaped(s.label)}\n"
            for s in segments
        )
        return "\n".join([f"{HEADER}1\n", *chapters])


def _segment(line: int, tags: dict[str, str]) -> Segment:
    try:
        numerator, denominator = map(int, tags.get("timebase", "1/1000000000").split("/"))
        start = int(tags["start"]) * numerator / denominator
        end = int(tags["end"]) * numerator / denominator if "end" in tags else math.inf
    except (KeyError, ValueError, ArithmeticError) as error:
        raise LineError(line, "a chapter needs whole numbers, as in TIMEBASE=1/1000, START=0, END=9000.") from error
    return Segment(start, end, tags.get("label", ""), tags.get("title", ""), line=line)


def _escaped(text: str) -> str:
    escaped = re.sub(r"[=;#\\\n\r]", r"\\\g<0>", text.replace("\0", ""))
    # FFmpeg joins the next line on after any backslash, even an escaped one.
    return f"{escaped} " if escaped.endswith("\\") else escaped
