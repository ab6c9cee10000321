"""Any Whisper model on CTranslate2, on a GPU where there is one."""

import logging
from collections.abc import Sequence
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np

from cuefuse import Floats
from cuefuse.toolkit.process import keep_freed_memory
from cuefuse_plugins.speech.network import THINNING, Alignment, Written

log = logging.getLogger(__name__)


def _view(values: Floats) -> Any:
    from ctranslate2 import StorageView

    return StorageView.from_array(values)


def on_gpu(folder: Path, *, lanes: int, is_required: bool) -> "CTranslateWhisper | None":
    import ctranslate2

    if not (is_required or ctranslate2.get_cuda_device_count()):
        return None
    try:
        network = CTranslateWhisper(folder, "cuda", lanes=lanes, threads=lanes)
        network.encode([np.zeros((1, network.bands, 100), np.float32)])  # loads cuBLAS, or fails
    except RuntimeError as error:
        if is_required:
            raise
        log.warning("Whisper cannot use the GPU (%s), and runs on the CPU.", error)
        return None
    return network


class CTranslateWhisper:
    def __init__(self, folder: Path, device: str, *, lanes: int, threads: int) -> None:
        from ctranslate2.models import Whisper

        shares = {"inter_threads": lanes, "intra_threads": threads // lanes}
        self._model = Whisper(str(folder), device, compute_type="auto", **shares)
        self.bands: int = self._model.n_mels
        self.is_multilingual: bool = self._model.is_multilingual
        keep_freed_memory()

    def encode(self, spectrograms: Sequence[Floats]) -> Floats:
        encoded = (np.array(self._model.encode(_view(each), to_cpu=True)) for each in spectrograms)
        return np.stack([frames[0, ::THINNING] for frames in encoded])

    def languages(self, encoded: Floats) -> list[dict[str, float]]:
        return list(map(dict, self._model.detect_language(_view(encoded))))

    def write(self, encoded: Floats, prompts: Sequence[list[int]], *, beam: int, most: int) -> list[Written]:
        # CTranslate2 writes half of `max_length`.
        results = self._model.generate(
            _view(encoded), prompts, beam_size=beam, max_length=2 * most, return_no_speech_prob=True
        )
        opening = slice(-4 if self.is_multilingual else -2, -1)
        return [
            Written(result.sequences_ids[0], result.no_speech_prob, partial(self._align, frames, prompt[opening]))
            for frames, prompt, result in zip(encoded, prompts, results, strict=True)
        ]

    def _align(self, encoded: Floats, opening: list[int], tokens: list[int], frames: int) -> Alignment:
        # CTranslate2 counts spectrogram frames, which it takes to be two for each encoded one.
        [aligned] = self._model.align(_view(encoded[None]), opening, [tokens], 2 * frames, median_filter_width=3)
        rows, columns = np.transpose(aligned.alignments)
        firsts = np.minimum(np.searchsorted(rows, np.arange(len(tokens) + 1)), len(rows) - 1)
        return Alignment(columns[firsts], np.array(aligned.text_token_probs))
