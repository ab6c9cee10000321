"""Whether a generated English title may be published: whole, clean, and with no name that its segment lacks."""

import re
from collections import Counter
from collections.abc import Iterable

from cuefuse_plugins.titlers.lexicon import english, stem_of

_WORD = re.compile(r"[^\W_]+")
_ENDING = re.compile(r"(?i)'(?:s|t|re|ve|ll|d|m)\b")
_INITIAL_DOT = re.compile(r"(?<=\b[^\W\d])\.(?=[^\W\d]\b)")
_UNFIT = re.compile(
    r"(?i)\b(u+[hm]+|erm|yeah|okay|kinda|gonna|wanna|cuz|stuff|you know|i mean|(?:sort|kind) of$"
    r"|\w*(?:fuck|shit|bitch|nigg)\w*|ass(?:hole)?|topics:|^welcome|i'(?:m|ve)|my)(?!\w)"
)
_DANGLING = re.compile(r"(?i)(\b(an?|the|and|or|but|of|with|vs\.?|its|your|their)|[,:;&-])$")
_QUESTION = re.compile(
    r"(?i)(?:(?:what|why|how|when|where|who)(?:'s| is| are| do| does| should| can| will)|is|are|does|should) [^?:]*\w"
)
_FRAMING = re.compile(
    r"why|vs|versus|pros|cons|without|behind|beyond|against|after|inside|its|does|early|final|future|next|key|best|advice|audience|life"
    r"|background|overview|importance|explained|rise|state|(?:benefit|challenge|change|lesson|limit|matter|mean|origin"
    r"|danger|path|prediction|problem|question|risk|role|thought|tip|update|work|make|help|need)s?"
)
"""Words that a title may add to those said. The generator's capitals cannot be trusted to tell which are names."""
EVERYDAY = 2.0
"""Words less rare than this tell nothing of a subject."""


def words_in(text: str) -> list[str]:
    return _WORD.findall(_INITIAL_DOT.sub("", _ENDING.sub("", text)))


def _is_everyday(word: str) -> bool:
    return word in english() and english()[word].rarity < EVERYDAY


def _is_gerund(word: str) -> bool:
    """As "making" and "running" are, and "Beijing" is not."""
    verbs = (word[:-3], word[:-3] + "e", word[:-4])
    return word.endswith("ing") and word in english() and any(verb in english() for verb in verbs)


class SpokenWords:
    """The words of a segment, which its title has to rest on."""

    def __init__(self, sentences: Iterable[str]) -> None:
        self._words = {
            word.lower().removesuffix("s") for text in sentences for word in words_in(text.replace("’", "'"))
        }
        self._stems = set(map(stem_of, self._words))

    def _allows(self, word: str, *, first: bool) -> bool:
        lower = word.lower()
        if lower.removesuffix("s") in self._words:
            return True
        if not (word.islower() or (first and word.istitle())) or not word.isalpha():
            return False
        is_inflected = stem_of(lower) in self._stems and (word.islower() or lower.endswith("ing"))
        return is_inflected or _is_everyday(lower) or _is_gerund(lower) or bool(_FRAMING.fullmatch(lower))

    def supports(self, title: str) -> bool:
        """Names and numbers must have been said. So must most of the rest, though perhaps in another form."""
        words = words_in(title)
        subjects = [w for w in map(str.lower, words) if not _is_everyday(w) and not _FRAMING.fullmatch(w)]
        said = sum(stem_of(word) in self._stems for word in subjects)
        return 2 * said >= max(len(subjects), 1) and all(self._allows(w, first=not at) for at, w in enumerate(words))


def reads_well(title: str) -> bool:
    """It has no filler or swearing, does not break off, and does not say one thing twice."""
    # A compound such as "end-to-end" may repeat within itself.
    words = (word for compound in title.lower().split() for word in set(words_in(compound)))
    stems = Counter(stem_of(word) for word in words if not _is_everyday(word))
    sides = [side.strip().removesuffix("s") for side in re.split(r" (?:and|vs\.?|or) ", title.lower())]
    repeats = len(set(sides)) < len(sides) or (max(stems.values(), default=0) > 1 and " vs" not in title)
    return not (repeats or title.count('"') % 2 or _UNFIT.search(title) or _DANGLING.search(title))


def punctuated(title: str) -> str:
    """The generator often leaves out the mark of a question."""
    return f"{title}?" if _QUESTION.fullmatch(title) else title
