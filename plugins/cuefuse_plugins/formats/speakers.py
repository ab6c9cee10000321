"""Speakers' names that stand in the text, as Zoom and WhisperX write them: "Ana Reed: Good morning."."""

import re
from collections import Counter
from collections.abc import Sequence

from cuefuse_plugins.formats.rows import Row

_NUMBERED = r"(?i:speaker|sprecher|participant|interviewer|interviewee|guest|host|spk|s|p)[ _]?\d{1,3}"
_PREFIX = (
    rf"[ \t]*(?:- )?(?:\[([^\[\]\n]{{1,60}})\]:|[\[(]({_NUMBERED})[\])]"
    r"|([^\s:：<>\[\"“][^:：\n?!\"，。]{0,59}?)(?::(?=\s|$)|：))\s*"
)
_PARTICLES = {"de", "del", "della", "da", "di", "du", "dos", "van", "von", "der", "den", "ten", "al", "bin", "la", "le"}


def is_name(text: str) -> bool:
    """Whether it looks like a person's name, or like "Speaker 2"."""
    words = re.sub(r"\(.*\)|\| .*", "", text).split()
    if not 0 < len(words) <= 5 or text[-1] in "?!,。" or (text[-1] == "." and len(words[-1]) > 3):
        return False
    are_capitalised = all(word in _PARTICLES or (word[0].isalpha() and not word.islower()) for word in words)
    return bool(re.fullmatch(_NUMBERED, text)) or (are_capitalised and not any(map(str.isdigit, text)))


def with_speakers(rows: Sequence[Row]) -> list[Row] | None:
    """The rows with each name taken out of the text, and kept until the next. None for a file that names nobody so.

    A colon here and there is part of the speech, and so is a captioner's occasional "REPORTER:".
    """
    marked = [n for n, (_, _, text, _) in enumerate(rows) if ":" in text or "：" in text or text[:1] in "(["]
    if not marked:
        return None
    prefix, named = re.compile(_PREFIX), [""] * len(rows)
    for n in marked:
        named[n] = _name(prefix.match(rows[n][2]))
    if not (names := _speakers(named)):
        return None
    turns, speaker = [], ""
    for start, end, text, stated in rows:
        said: list[Row] = []
        for line in text.split("\n"):
            match = prefix.match(line)
            if match and _name(match) in names:
                speaker = _name(match)
                said.append((start, end, line[match.end() :], speaker))
            elif said:
                said[-1] = (start, end, f"{said[-1][2]}\n{line}", said[-1][3])
            else:
                said.append((start, end, line, stated or speaker))
        turns += said
    return turns


def _speakers(named: Sequence[str]) -> set[str]:
    """`named` has the words before each row's colon, if any."""
    counts = Counter(filter(None, named))
    share = counts.total() / max(len(named), 1)
    likely = {name for name in counts if is_name(name)}
    recurring = {name for name in likely if counts[name] > 1}
    sure = recurring | {name for name in likely if " " in name or re.fullmatch(_NUMBERED, name)}
    if share >= 0.9 and any(count > 1 for count in counts.values()):  # people choose their own names in Zoom
        return set(counts)
    if share >= 0.5 and (sure or len(likely) == len(named) > 1):
        return likely
    likely -= {name for name in likely if name.isupper() and not re.fullmatch(_NUMBERED, name)}
    sure, recurring = sure & likely, recurring & likely
    if len(likely) > 1 and any(name in sure for name in named[:3]):  # only at each change of speaker
        return likely
    return sure if len(sure) > 1 and sum(counts[name] for name in recurring) >= 0.2 * len(named) else set()


def _name(match: re.Match[str] | None) -> str:
    return (match[1] or match[2] or match[3]).strip() if match else ""
