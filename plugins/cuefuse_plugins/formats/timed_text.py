"""The subtitles of broadcasters, TTML and EBU-STL, through ttconv; and YouTube's XML."""

import html
import io
import logging
import math
import re
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any
from xml.etree.ElementTree import Element, ElementTree

from cuefuse import CuefuseError, Reader, Text, times
from cuefuse_plugins.formats.cues import Cue, plain, transcript_of
from cuefuse_plugins.formats.markup import XmlReader, local_name
from cuefuse_plugins.formats.rows import Row, clipped, text_of
from cuefuse_plugins.formats.word_pieces import whole_words

log = logging.getLogger(__name__)

TTML = "{http://www.w3.org/ns/ttml}"
_PARAMETER = "{http://www.w3.org/ns/ttml#parameter}"
_PARAMETERS = ("frameRate", "frameRateMultiplier", "tickRate", "timeBase", "dropMode")
_VOICE = "\ue000"
"""Stands on each side of a speaker's name, to carry it through ttconv, which drops metadata."""
_NEVER = 10**9
GSI_BYTES, TTI_BYTES = 1024, 128


class TtmlReader(XmlReader):
    """TTML in all its profiles (DFXP, IMSC, EBU-TT, SMPTE-TT, iTT), with speakers and word times."""

    name = "ttml"
    suffixes = (".ttml", ".ttml2", ".dfxp", ".itt", ".xml")
    roots = ("tt",)

    def transcript(self, text: str) -> Text:
        from ttconv.imsc.reader import to_model

        document = self.document(text)
        stated = {local_name(name): value for name, value in document.attrib.items()}
        with _reading("TTML") as faults:
            _keep_times_and_words(document)
            cues = _cues(to_model(ElementTree(document)))
        if faults:
            raise CuefuseError(f"its times cannot be read: {faults[0][:200]}.")
        first, is_timecode = min((cue.start for cue in cues), default=0), stated.get("timeBase") == "smpte"
        is_ntsc = "1001" in stated.get("frameRateMultiplier", "")
        is_slow = is_timecode and is_ntsc and "NTSC" not in stated.get("dropMode", "")
        start = times.programme_start(first, hour=3603.6 if is_slow else 3600)
        is_master = start and (is_timecode or start >= 10 * 3600 or re.search(r"\d\d:\d\d:\d\d:\d\d", text))
        return transcript_of(cues, language=stated.get("lang") or None, programme_start=start if is_master else None)


class StlReader(Reader):
    """EBU-STL subtitles, counted from the start of the programme. Comments are left out."""

    name = "stl"
    suffixes = (".stl",)
    signature = r"(?s)\A...STL"

    def decode(self, data: bytes, encoding: str | None) -> str:
        return data.decode("latin-1")  # a character for each byte: the file names its own character set

    def transcript(self, text: str) -> Text:
        from ttconv.stl.datafile import DataFile
        from ttconv.stl.reader import to_model
        from ttconv.time_code import SmpteTimeCode

        data = text.encode("latin-1", "replace")
        if not self.content(text):
            raise CuefuseError("not EBU-STL subtitles. Spruce subtitles and 3D models share the suffix.")
        if len(data) < GSI_BYTES or len(data) % TTI_BYTES:
            raise CuefuseError("this EBU-STL file is cut off.")
        header = data[:238] + b"99999" + data[243:GSI_BYTES]  # ttconv divides by the count of blocks, which may be 0
        blocks = [data[at : at + TTI_BYTES] for at in range(GSI_BYTES, len(data), TTI_BYTES)]
        # ttconv shows comments, and joins two subtitles that have one number.
        spoken = [b[:1] + (n % 2**16).to_bytes(2, "little") + b[3:] for n, b in enumerate(blocks) if b[15] != 1]
        with _reading("EBU-STL") as faults:
            model = to_model(io.BytesIO(header + b"".join(spoken)))
            cues, rate = _cues(model), DataFile(header).get_fps()
            fields = [int(data[at : at + 2]) if data[256:264].isdigit() else 0 for at in range(256, 264, 2)]
            start = float(SmpteTimeCode(*fields, rate).to_temporal_offset())
        if lost := sum("omitting" in fault or "TTI" in fault for fault in faults):
            log.warning("%d EBU-STL subtitles are left out: their times are impossible, or inside another's.", lost)
        if not 0 < start <= max((cue.start for cue in cues), default=0):
            # The first subtitle may be a note on the programme, at 00:00:00:00.
            start = times.programme_start(min((cue.start for cue in cues if cue.end > 1), default=0))
        return transcript_of(cues, language=model.get_lang() or None, programme_start=start)


class YouTubeXmlReader(XmlReader):
    """YouTube's captions as srv1, srv2 or srv3, with word times."""

    name = "srv3"
    suffixes = (".srv1", ".srv2", ".srv3", ".ytt", ".xml")
    roots = ("timedtext", "transcript")
    signature = r"<timedtext|<text [^>]{0,50}start="

    def transcript(self, text: str) -> Text:
        rows: list[Row] = []
        for cue in (element for element in self.document(text).iter() if element.tag in ("p", "text")):
            is_in_seconds = "start" in cue.attrib
            start = _number(cue, "start") if is_in_seconds else _number(cue, "t") / 1000
            length = _number(cue, "dur", math.inf) if is_in_seconds else _number(cue, "d", math.inf) / 1000
            end = round(start + length, 6)
            if any("t" in word.attrib for word in cue):
                pieces = [(0.0, cue.text), *((_number(w, "t", 0), f"{w.text or ''}{w.tail or ''}") for w in cue)]
                rows += whole_words((round(start + at / 1000, 6), end, piece or "", "") for at, piece in pieces)
            else:
                for line_break in cue.iter("br"):
                    line_break.text = " "
                words = "".join(cue.itertext())
                rows.append((start, end, words if cue.tag == "p" else plain(words), ""))  # srv1 is escaped twice
        return text_of(clipped(rows))


def _number(element: Element, name: str, default: float | None = None) -> float:
    number = times.typed_seconds(element.get(name, "")) if name in element.attrib else default
    if number is None:
        raise CuefuseError(f"a cue has {name}={element.get(name, '')[:40]!r}, which is not a time.")
    return number


def _keep_times_and_words(document: Element) -> None:
    """Leaves TTML as ttconv wants it: in today's namespace, with times in full, and with no style to fault."""
    agents = {_attributes(a).get("id"): "".join(a.itertext()).strip() for a in document.iterfind(".//{*}agent")}
    document[:] = document.findall("{*}body")
    parameters = {_PARAMETER + name: value for name, value in _attributes(document).items() if name in _PARAMETERS}
    is_sequence = any(element.get("timeContainer") == "seq" for element in document.iter())
    for element in document.iter():
        stated, name = _attributes(element), local_name(element.tag)
        element.tag, element.attrib = TTML + name, {}
        if stated.get("ruby") in ("text", "textContainer") or name in ("metadata", "set"):
            element.tag, element.text, element[:] = f"{TTML}span", "", []
            continue
        # Apple's podcast transcripts give every element its time from the start, and put no space between words.
        if any("unit" in _attributes(child) for child in element):
            stated = {key: value for key, value in stated.items() if key not in ("begin", "end")}
        element.tail = f" {element.tail or ''}" if "unit" in stated else element.tail
        for key in stated.keys() & {"begin", "end", "dur", "timeContainer"}:
            value = stated[key].strip()
            seconds = times.typed_seconds(value) if value[-1:].isdigit() else None
            element.set(key, value.replace(";", ":") if seconds is None else f"{seconds:.6f}s")
        # ttconv drops what it takes to last no time, and so it may take a container that has only a beginning.
        if "begin" in element.attrib and element.get("end") == element.get("begin"):
            del element.attrib["end"]
        if len(element) and element.attrib.keys() == {"begin"} and not is_sequence:
            element.set("end", f"{_NEVER}s")
        if agent := stated.get("agent"):
            element.text = f"{_VOICE}{agents.get(agent) or agent}{_VOICE}{element.text or ''}"
    document.attrib = parameters | {"{http://www.w3.org/XML/1998/namespace}lang": ""}


def _attributes(element: Element) -> dict[str, str]:
    return {local_name(name): value for name, value in element.attrib.items()}


def _cues(document: Any) -> list[Cue]:
    """A cue for each paragraph of a ttconv document, with the times of its parts inside it."""
    body, cues = document.get_body(), []
    for pieces in _paragraphs(body, 0, math.inf) if body else ():
        if not (said := [piece for piece in pieces if piece[2].strip() and _VOICE not in piece[2][-1]]):
            continue
        start = reached = min(piece[0] for piece in said)
        payload = ""
        for piece in pieces:
            if piece[0] > reached and piece[2].strip():
                payload, reached = f"{payload}<{times.timestamp(piece[0])}>", piece[0]
            payload += re.sub(f"{_VOICE}([^{_VOICE}]*){_VOICE}", r"<v \1>", html.escape(piece[2], quote=False))
        cues.append(Cue(round(start, 6), round(max(piece[1] for piece in said), 6), payload.strip()))
    return cues


def _paragraphs(element: Any, start: float, end: float) -> Iterator[list[tuple[float, float, str]]]:
    """The timed pieces of text in each paragraph. An element's times count from its parent's start."""
    from ttconv import model

    if isinstance(element, model.Text | model.Br):
        yield [(start, end, re.sub(r"\s+", " ", element.get_text()) if isinstance(element, model.Text) else "\n")]
        return
    begins = start + float(element.get_begin() or 0)
    # Where a container states no end, ttconv works out one that can be too early. So the innermost end counts.
    ends = end if not 0 < (element.get_end() or 0) < _NEVER else start + float(element.get_end())
    inner = [pieces for child in element for pieces in _paragraphs(child, begins, ends)]
    yield from [[piece for pieces in inner for piece in pieces]] if isinstance(element, model.P) else inner


@contextmanager
def _reading(format: str) -> Iterator[list[str]]:
    """ttconv logs what it cannot read, and goes on without it. This gathers those faults."""
    faults: list[str] = []
    logger, handler = logging.getLogger("ttconv"), logging.Handler(logging.ERROR)
    handler.addFilter(lambda record: bool(faults.append(record.getMessage())))  # type: ignore[func-returns-value]
    logger.addHandler(handler)
    propagates, logger.propagate = logger.propagate, False
    try:
        yield faults
    except Exception as error:  # it raises many kinds
        raise CuefuseError(f"this {format} file is damaged: {str(error)[:200]}.") from error
    finally:
        logger.removeHandler(handler)
        logger.propagate = propagates
