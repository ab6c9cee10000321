"""Many formats have one text for a segment, where we have a label and a title. This goes between the two."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import replace
from unicodedata import normalize

from cuefuse.timeline.segments import COMMERCIAL, STORY, UNKNOWN, Segment

_KNOWN = (STORY, COMMERCIAL, UNKNOWN)
_AD = (
    r"(?:(?:(?:pre|mid|post)[ -]?roll )?(?:commercial|advert|advertisement|ad|sponsor|sponsorship)s?"
    r"(?:[ _-](?:break|read|segment|block|spot|message)s?)?"
    r"|(?:pre|mid|post)[ -]?roll|werbung|werbepause|anzeige|publicité|publicidad|pubblicità|реклама|广告|廣告|広告)"
)
_COMMERCIAL = (
    rf"(?is)\W*{_AD}(?: ?#?\d+)?\W*"
    rf"|\W*(?!(?-i:AD|Ads)\b){_AD}(?: ?#?\d+)?(?::|：| [-–—|] | \().*"  # "Sponsor: Soap", but not "AD: a history"
    rf"|[(\[]{_AD}[)\]].*|.* [(\[](?!(?-i:AD)\b)(?:{_AD}|sponsored)[)\]]"
    r"|\W*(?:sponsored(?: by .*)?|brought to you by .*|(?:a )?(?:word|message) from (?:our|the) sponsors?\b.*)"
    r"|(?:our|today's) sponsors?(?:[:,] .*)?|\[SponsorBlock\]: .*\b(?:Sponsor|Self Promotion)\b.*"
)
"""Left for `re` to compile at its first use, which takes milliseconds that most commands need not spend."""
_PROGRAMME = "Show Segment"
"""What Comskip calls whatever lies between commercials."""
_TAGGED = re.compile(r"\[([a-z][\w -]{0,39})\] (.*)", re.DOTALL)


def heading(segment: Segment) -> str:
    """The title, or for want of one the label."""
    return segment.title.strip() or segment.label


def one_line(text: str) -> str:
    return " ".join(line.strip() for line in text.replace("\t", " ").splitlines() if line.strip())


def tagged_heading(segment: Segment, *, among_classes: bool = False) -> str:
    """Like `heading`, with the label before a title that would be read back under another: "[commercial] Soap"."""
    text = heading(segment)
    label, title = _meant(text, among_classes=among_classes)
    if not segment.title or (label, title) == (segment.label, text):
        return text
    tagged = f"[{segment.label}] {text}"
    return tagged if _meant(tagged) == (segment.label, text) else text  # not every label can be a tag


def are_classes(texts: Sequence[str]) -> bool:
    """Whether a few short texts are used again and again (music, speech, music, speech), as labels are."""
    return 2 * len(set(texts)) <= len(texts) and all(len(text.split()) <= 2 for text in texts)


def label_named(text: str) -> str:
    """A label as typed, but for our own, which are read in any case or width and with a stray full stop.

    "Commercials", "ad" and the like are our "commercial".
    """
    plain = normalize("NFKC", text).lower().rstrip(".")
    return plain if plain in _KNOWN else COMMERCIAL if re.fullmatch(_AD, plain) else text


def from_headings(segments: Iterable[Segment]) -> list[Segment]:
    """Read labels out of titles, for the segments whose label is empty: "Ad break" is a commercial."""
    segments = list(segments)
    among_classes = are_classes([segment.title for segment in segments if not segment.label and segment.title])
    found = []
    for segment in segments:
        if segment.label:
            label, title = label_named(segment.label), "" if segment.title == segment.label else segment.title
        else:
            label, title = _meant(segment.title, among_classes=among_classes)
        found.append(replace(segment, label=label, title=title))
    return found


def _meant(text: str, *, among_classes: bool = False) -> tuple[str, str]:
    """The label and the title."""
    if text in _KNOWN:
        return text, ""
    if tagged := _TAGGED.fullmatch(text):
        return label_named(tagged[1]), tagged[2]
    if re.fullmatch(_COMMERCIAL, text):
        return COMMERCIAL, text
    return label_named(text) if among_classes and text not in ("", _PROGRAMME) else STORY, text
