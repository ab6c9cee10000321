"""Which language a transcript is written in."""

from collections.abc import Sequence
from functools import cache
from typing import Any

SAMPLED_CUES = 100
SURE = 0.99
RENAMED = {"nb": "no", "jv": "jw"}
"""Where the detector's codes differ from Whisper's."""


@cache
def _detector() -> Any:
    from py3langid.langid import MODEL_FILE, LanguageIdentifier

    return LanguageIdentifier.from_pickled_model(MODEL_FILE, norm_probs=True)


def written_language(texts: Sequence[str]) -> str | None:
    """The ISO 639-1 code of the main language in cues taken from end to end; None when there is too little to tell."""
    sample = " ".join(text[:200] for text in texts[:: len(texts) // SAMPLED_CUES + 1])
    code, probability = _detector().classify(sample.lower())
    return str(RENAMED.get(code, code)) if probability >= SURE else None
