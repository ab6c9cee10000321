"""Flan-T5 with an adapter that writes titles, run on CTranslate2 with no torch."""

import math
from collections.abc import Sequence
from functools import lru_cache
from importlib.resources import files
from pathlib import Path
from typing import Any, NamedTuple

from cuefuse import fetch_weights
from cuefuse.toolkit.conversion import converted
from cuefuse_plugins.titlers.t5 import t5_spec

WEIGHTS = "google/flan-t5-base"
FILES = ("config.json", "tokenizer.json", "model.safetensors")
ADAPTER = Path(str(files(__package__) / "written.npz"))
BEAMS, LONGEST_PROMPT, LONGEST_TITLE, BATCH = 4, 256, 20, 4
"""The lengths are in tokens."""


class DraftTitle(NamedTuple):
    text: str
    score: float
    """The mean log-probability of its tokens."""


def generator_folder() -> Path:
    """The converted weights, fetched and converted on first use."""
    return converted(fetch_weights(WEIGHTS, files=FILES), t5_spec, adapter=ADAPTER)


@lru_cache(maxsize=1)
def _load(threads: int) -> tuple[Any, Any]:
    from ctranslate2 import Translator
    from tokenizers import Tokenizer

    folder = generator_folder()
    tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json"))
    tokenizer.enable_truncation(LONGEST_PROMPT)
    return tokenizer, Translator(str(folder), compute_type="int8", inter_threads=threads, intra_threads=1)


def drafts(prompts: Sequence[str], *, beams: int = BEAMS, threads: int = 1) -> list[list[DraftTitle]]:
    """A few titles for each prompt, the likeliest first. One that runs to the limit of length is left out."""
    if not prompts:
        return []
    tokenizer, translator = _load(threads)
    results = translator.translate_batch(
        [[tokenizer.id_to_token(number) for number in tokenizer.encode(prompt).ids] for prompt in prompts],
        # Not by the number of threads, on which no title may depend.
        max_batch_size=min(BATCH, math.ceil(len(prompts) / 2)),
        beam_size=beams,
        num_hypotheses=beams,
        max_decoding_length=LONGEST_TITLE,
        disable_unk=True,
        return_scores=True,
    )
    return [
        [
            DraftTitle(tokenizer.decoder.decode(pieces).strip(), score)
            for pieces, score in zip(result.hypotheses, result.scores, strict=True)
            if len(pieces) < LONGEST_TITLE
        ]
        for result in results
    ]
