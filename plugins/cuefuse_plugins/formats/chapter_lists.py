"""Lists of chapters that go beside a recording: Matroska's XML and OGM text, Podlove Simple Chapters, CUE sheets."""

import math
import re
from dataclasses import replace

from cuefuse import CuefuseError, LineError, Reader, Segment, Segments, headings, times
from cuefuse_plugins.formats.markup import XmlReader

_OGM = re.compile(r"CHAPTER(\d+)([A-Z]*)\s*=(.*)", re.IGNORECASE)
CD_FRAMES = 75


class MatroskaReader(XmlReader):
    """The XML chapters of MKVToolNix: those of the default edition that are shown, without their sub-chapters."""

    name = "matroska"
    suffixes = (".xml",)
    roots = ("Chapters",)

    def labels(self, text: str) -> Segments:
        editions = self.document(text).findall("EditionEntry")
        editions.sort(key=lambda edition: edition.findtext("EditionFlagDefault", "").strip() != "1")
        segments = []
        for atom in editions[0].findall("ChapterAtom") if editions else ():
            stated = {child.tag: (child.text or "").strip() for child in atom}
            if stated.get("ChapterFlagHidden") != "1" and stated.get("ChapterFlagEnabled") != "0":
                title = atom.findtext("ChapterDisplay/ChapterString", "").strip()
                end = _seconds(stated["ChapterTimeEnd"], title) if "ChapterTimeEnd" in stated else math.inf
                segments.append(Segment(_seconds(stated.get("ChapterTimeStart", ""), title), end, "", title))
        return Segments(headings.from_headings(segments))


class PodloveReader(XmlReader):
    """Podlove Simple Chapters, alone or in the one episode of a feed that has them."""

    name = "podlove"
    suffixes = (".psc", ".xml")
    roots = ("chapters", "rss", "item")
    signature = r"<(?:\w+:)?chapter\s"

    def labels(self, text: str) -> Segments:
        document = self.document(text)
        if len(lists := document.findall(".//{*}chapter/..")) > 1:
            raise CuefuseError(f"it holds the chapters of {len(lists)} episodes. Keep one episode in each file.")
        chapters = [(c.get("start", ""), c.get("title", "").strip()) for c in document.iterfind(".//{*}chapter")]
        segments = (Segment(_seconds(start, title), math.inf, "", title) for start, title in chapters)
        return Segments(headings.from_headings(segments))


class OgmReader(Reader):
    """Chapters as CHAPTER01=00:00:00.000 and CHAPTER01NAME=Title, as MKVToolNix and Vorbis comments have them."""

    name = "ogm"
    suffixes = (".txt",)
    signature = r"(?im)^[ \t]*CHAPTER\d+ ?= ?\d"

    def labels(self, text: str) -> Segments:
        starts, titles = {}, {}
        for number, line in enumerate(map(str.strip, text.split("\n")), 1):
            if not (match := _OGM.fullmatch(line)):
                continue
            if match[2].upper() == "NAME":
                titles[match[1].lstrip("0")] = match[3].strip()
            elif not match[2]:
                start = times.clock_seconds(match[3].strip())
                if start is None or match[1].lstrip("0") in starts:
                    raise LineError(number, "each chapter must have one time, as in CHAPTER01=00:01:02.500.")
                starts[match[1].lstrip("0")] = Segment(start, math.inf, "", line=number)
        if lacking := titles.keys() - starts.keys():
            raise CuefuseError(f"the chapter {titles[min(lacking)]!r} has no time.")
        return Segments(headings.from_headings(replace(s, title=titles.get(key, "")) for key, s in starts.items()))


class CueSheetReader(Reader):
    """The tracks of a CUE sheet for one sound file."""

    name = "cue"
    suffixes = (".cue",)

    def labels(self, text: str) -> Segments:
        tracks: list[Segment] = []
        for number, line in enumerate(text.split("\n"), 1):
            command, rest = [*line.split(maxsplit=1), "", ""][:2]
            command, rest = command.upper(), rest.strip()
            if command == "FILE" and tracks:
                raise LineError(number, "its tracks are in several files, and each counts from its own start.")
            if command == "TRACK":
                tracks.append(Segment(math.nan, math.inf, "", line=number))
            elif command == "TITLE" and tracks:
                tracks[-1] = replace(tracks[-1], title=rest[1:-1] if rest[:1] == rest[-1:] == '"' else rest)
            elif command == "INDEX" and tracks and (index := re.fullmatch(r"0*1\s+(\d{1,5}):(\d\d?):(\d\d?)", rest)):
                start = int(index[1]) * 60 + int(index[2]) + int(index[3]) / CD_FRAMES
                tracks[-1] = replace(tracks[-1], start=round(start, 6))
        if not tracks:
            raise CuefuseError("there is no TRACK in it.")
        for track in (track for track in tracks if math.isnan(track.start)):
            raise LineError(track.line or 1, "a track needs its start, as in INDEX 01 01:35:00.")
        return Segments(headings.from_headings(tracks))


def _seconds(time: str, title: str) -> float:
    seconds = times.typed_seconds(time.strip())
    if seconds is None:
        raise CuefuseError(f"the chapter {title!r} has {time[:40]!r}, which is not a time such as 00:01:02.500.")
    return seconds
