"""Whether a recording's first segment only introduces it, and its last only signs off."""

import re
from collections.abc import Sequence

from cuefuse import COMMERCIAL, Segments

NAMES = {"zh": ("片头", "开场", "结尾"), "ja": ("冒頭", "オープニング", "エンディング")}
OPENING, INTRO, OUTRO = "Opening", "Intro", "Outro"
BRIEF, LONGEST_INTRO, LONGEST_OUTRO, LARGEST_SHARE = 120, 240, 120, 0.15
"""In seconds, but for the share of the recording. A brief first segment is an intro even with no welcome in it."""

_WELCOME = re.compile(
    r"(?i)\b(welcome|(?:this|today's) (?:episode|video|talk|lecture)|(?:our|my|today's) guests?|joining (?:us|me)"
    r"|i'm your host|my name is|willkommen|(?:dieser|heutigen) (?:episode|folge)|bienvenu|bienvenid)"
    r"|欢迎|大家好|本期|这期"
)
_FAREWELL = re.compile(
    r"(?i)\b(bye\b|goodbye|see you|take care|subscribe|next (?:time|week)|thank you(?: \w+)? much|a pleasure"
    r"|thanks? (?:\w+,? ){0,3}for (?:listening|watching|joining|coming|having|tuning)"
    r"|tschüss|bis (?:bald|zum nächsten)|nächste woche|au revoir|adiós|hasta la próxima)|拜拜|再见|下期|收听"
)


def bookends(segments: Segments, said: Sequence[Sequence[str]], language: str) -> dict[int, str]:
    """The titles of the intro and the outro, where there are such, by the segment's place."""
    spoken = [at for at, segment in enumerate(segments) if segment.label != COMMERCIAL and said[at]]
    if len(spoken) < 3:
        return {}
    first, second, *_, last = spoken
    opening, intro, outro = NAMES.get(language, (OPENING, INTRO, OUTRO))
    longest = LARGEST_SHARE * (segments[-1].end - segments[0].start)
    titles = {}
    welcomes = [at for at in (first, second) if _WELCOME.search(" ".join(said[at]))]
    if segments[first].duration <= min(longest, LONGEST_INTRO if first in welcomes else BRIEF):
        is_teaser = welcomes == [second] and segments[second].duration <= min(longest, BRIEF)
        titles = {first: opening, second: intro} if is_teaser else {first: intro}
    if segments[last].duration <= min(longest, LONGEST_OUTRO) and _FAREWELL.search(" ".join(said[last])):
        titles[last] = outro
    return titles
