"""Show notes in Markdown."""

import re
from collections.abc import Iterator
from datetime import datetime

from pydantic import Field

from cuefuse import COMMERCIAL, Segments, Story, Writer, clock, headings
from cuefuse_plugins.formats.records import paragraphs, recording_title, title_of

_MARKUP = re.compile(r"[\\`*_\[\]<>#|~$]|&(?=#?\w+;)|^[-+=]")
_LIST_NUMBER = re.compile(r"^(\d+)([.)])")


class MarkdownWriter(Writer):
    """Show notes: each chapter with its time and its summary."""

    name = "md"
    suffix = ".segments.md"
    open_ended = True
    transcript: bool = Field(False, description="Add what is said in each chapter, in paragraphs.")

    def segments(self, segments: Segments) -> str:
        channel, _, aired = segments.broadcast
        when = aired.strftime("%Y-%m-%d %H:%M" if isinstance(aired, datetime) else "%Y-%m-%d") if aired else ""
        blocks = [f"# {_plain(recording_title(segments))}", _plain(", ".join(filter(None, (channel, when))))]
        blocks += [block for story in segments.stories for block in self._chapter(story)]
        return "\n\n".join(filter(None, blocks)) + "\n"

    def _chapter(self, story: Story) -> Iterator[str]:
        yield f"## {clock(story.start)} {_plain(title_of(story))}"
        if story.label != COMMERCIAL and (summary := _plain(story.summary)):
            yield f"> {summary}" if self.transcript else summary
        for paragraph in paragraphs(story.transcript) if self.transcript else ():
            speaker = _plain(paragraph.speaker)
            yield f"**{speaker}:** " * bool(speaker) + _plain(paragraph.text)


def _plain(text: str) -> str:
    """One line that shows as it was written."""
    return _LIST_NUMBER.sub(r"\1\\\2", _MARKUP.sub(r"\\\g<0>", headings.one_line(text)))
