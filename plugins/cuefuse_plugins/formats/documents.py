"""Transcripts and show notes inside Word documents and web pages."""

import html
import math
import re

from cuefuse import Content, CuefuseError, Reader, Segments, Text, times
from cuefuse.toolkit.containers import unzipped
from cuefuse_plugins.formats.markup import local_name, parsed
from cuefuse_plugins.formats.rows import Row, text_of
from cuefuse_plugins.formats.show_notes import ShowNotesReader
from cuefuse_plugins.formats.stamped_text import StampedTextReader

_WORD_SPACES = {"p": "\n", "br": "\n", "cr": "\n", "tab": "\t", "noBreakHyphen": "-"}
_PART = re.compile(r"<(cite|time|p)\b[^<>]*>((?:[^<]|<(?!/?(?:cite|time|p|body|div|script)\b))*+)", re.IGNORECASE)


class WordReader(StampedTextReader):
    """A Word document that holds a timed transcript, as Teams, Otter and Rev save them, or show notes."""

    name = "docx"
    suffixes = (".docx",)
    is_binary = True

    def decode(self, data: bytes, encoding: str | None) -> str:
        document = parsed(super().decode(unzipped(data, "word/document.xml", kind="a Word document"), None))
        names = ((local_name(element.tag), element) for element in document.iter())
        return "".join(e.text or "" if name == "t" else _WORD_SPACES.get(name, "") for name, e in names)[1:]

    def content(self, text: str) -> Content | None:
        return super().content(text) or ShowNotesReader().content(text)

    def labels(self, text: str) -> Segments:
        return ShowNotesReader().labels(text)


class PodcastHtmlReader(Reader):
    """A Podcasting 2.0 transcript in HTML: a <cite>, a <time> and a <p> for each turn."""

    name = "html"
    suffixes = (".html", ".htm")
    signature = r"(?i)<time\b[^<>]*>\s*[\d:.]+\s*</time>\s*<p\b"

    def transcript(self, text: str) -> Text:
        if not self.content(text):
            raise CuefuseError("this page holds no transcript with a <time> before each <p>.")
        rows: list[Row] = []
        start, speaker = None, ""
        for tag, inside in _PART.findall(text):
            words = html.unescape(re.sub(r"<[^<>]*>", "", re.sub(r"(?i)<br\b", " <br", inside))).strip()
            if tag.lower() == "cite":
                speaker = words.removesuffix(":")
            elif tag.lower() == "time":
                start = times.typed_seconds(words)
                if start is None and rows:
                    raise CuefuseError(f"{words[:40]!r} is not a time such as 12:34.")
            elif start is not None:
                rows.append((start, math.inf, words, speaker))
        return text_of(rows)
