"""Speech cleared of what only the ear forgives."""

import re

from cuefuse_plugins.titlers.lexicon import UNSAID

_NOTES = re.compile(rf"{UNSAID.pattern}|>>+|[♪♫*]|~~")
_FILLERS = re.compile(
    r"(?i),? ?\b(?:u+[hm]+|erm?|h?mm+(?:-hmm)?|mhm|(?:you know|i mean)(?=,)|(?<=, )like(?=,)|basically|actually"
    r"|literally|obviously)\b(?!-),?|(?<=, )right(?=\?)"
    r"|(?<!do)(?<!if)(?<!did)(?<!as) you know\b(?! (?:what|how|that|why|about|it)\b)"
)
_OTHER_FILLERS = re.compile(r"(?i),? ?\b(?:ä+hm?|euh)\b,?|[嗯呃]+，?")
_RUN_UP = re.compile(
    r"(?i)^(?:\W*(?:and|but|so|yeah|yes|yep|okay|ok|oh|all right|alright|(?:well|like|right|now),)(?![\w'-]))*[\s,.]*"
)
_STAMMER = re.compile(r"(?i)\b([^\W\d]+(?:'\w+)?(?: [^\W\d]+){0,2})(?:,? \1\b(?!'))+")


def tidied(sentence: str, language: str) -> str:
    """A sentence without captioners' notes, fillers, repeated words and the words that only lead into it."""
    spoken = " ".join(_NOTES.sub(" ", sentence.replace("’", "'")).split())
    if language != "en":
        return " ".join(_OTHER_FILLERS.sub("", spoken).split()).strip(",， ")
    spoken = _STAMMER.sub(r"\1", " ".join(_FILLERS.sub("", spoken).split()))
    return _RUN_UP.sub("", spoken).replace(", ?", "?")
