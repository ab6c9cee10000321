"""The names that a run tells Whisper to expect, as an override."""

import re
from collections.abc import Iterable, Mapping
from typing import Any


def with_vocabulary(overrides: Mapping[str, Any] | None, vocabulary: str | Iterable[str]) -> dict[str, Any]:
    """Each entry may hold several names, between commas or on lines of their own."""
    text = vocabulary if isinstance(vocabulary, str) else "\n".join(vocabulary)
    names = list(dict.fromkeys(filter(None, map(str.strip, re.split(r"[,\n，、]", text)))))
    return {**(overrides or {}), **({"extractors.whisper.vocabulary": names} if names else {})}
