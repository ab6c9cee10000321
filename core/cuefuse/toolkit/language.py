"""Which language a transcript is written in."""

from collections.abc import Sequence

SAMPLED_CUES = 400
RENAMED = {"iw": "he", "zh-Hant": "zh"}
"""Where the detector's codes differ from Whisper's."""


def written_language(texts: Sequence[str]) -> str | None:
    """The ISO 639-1 code of the main language in cues taken from end to end; None when there is too little to tell."""
    import pycld2

    sample = " ".join(text[:200] for text in texts[:: len(texts) // SAMPLED_CUES + 1])
    # The detector refuses control characters.
    reliable, _, ranked = pycld2.detect("".join(c if c.isprintable() else " " for c in sample), isPlainText=True)
    code: str = ranked[0][1]
    return RENAMED.get(code, code) if reliable and code != "un" else None
