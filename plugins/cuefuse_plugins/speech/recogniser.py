"""Whisper on CTranslate2: windows of sound in, timed words out."""

import logging
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import Any, NamedTuple

import numpy as np

from cuefuse import Array, CuefuseError, Floats
from cuefuse.toolkit import networks
from cuefuse.toolkit.framing import RATE, sliding
from cuefuse.toolkit.process import keep_freed_memory
from cuefuse_plugins.speech.encoder import thinned_encoder
from cuefuse_plugins.speech.packing import WINDOW
from cuefuse_plugins.speech.whisper_weights import tokenizer_of, whisper_weights

log = logging.getLogger(__name__)

LANES = 2
"""Windows are decoded in this many batches at once. More would cost memory, and cores are shared out among these."""
THINNING = 2
"""The decoder spends most of its time reading the encoder's frames, and every other one does as well as all."""
FRAME = 0.02 * THINNING
SURE_OF_LANGUAGE = 0.9
MOST_TOKENS = 224
"""Whisper writes no more for a window. In some scripts that is one sentence."""
MOST_PROMPT_TOKENS, SHORTEST_WINDOW = 220, 2.0


class RecognisedWord(NamedTuple):
    """Times are seconds in the window. `text` has its leading space and its punctuation, which lasts `until`."""

    start: float
    end: float
    until: float
    text: str
    probability: float


class Hypothesis(NamedTuple):
    language: str
    no_speech: float
    words: list[RecognisedWord]
    is_cut_off: bool = False


def levelled(samples: Floats) -> Floats:
    """Whisper passes over a speaker who is much quieter than the others in a window, so such a one is raised."""
    hop = RATE // 20
    frames = np.pad(samples, (0, -len(samples) % hop)).reshape(-1, hop)
    nearby = sliding(frames.std(axis=1), 21).max(axis=-1) + 1e-6
    gains = 0.2 / np.minimum(3 * nearby, nearby.max())
    return np.asarray(samples * np.interp(np.arange(len(samples)), (np.arange(len(gains)) + 0.5) * hop, gains))


def before_loop(tokens: list[int]) -> list[int]:
    """The tokens as far as the first turn of a loop: a run said three times or more, over a dozen tokens or more."""
    ids, end = np.array(tokens), len(tokens)
    for period in range(1, len(ids) // 3 + 1):
        needed = max(2 * period, 12 - period)
        repeats = np.flatnonzero(np.convolve(ids[period:] == ids[:-period], np.ones(needed)) == needed)
        if len(repeats):
            end = min(end, int(repeats[0]) - needed + 1 + period)
    return tokens[:end]


class Recogniser:
    """A loaded model, which expects the names of `vocabulary`. Its answers do not depend on the number of threads."""

    def __init__(self, model: str, *, device: str, threads: int, vocabulary: Sequence[str] = ()) -> None:
        import ctranslate2
        import tokenizers
        from faster_whisper.feature_extractor import FeatureExtractor

        weights = whisper_weights(model)
        self._view = ctranslate2.StorageView.from_array
        self._lanes, tokenizer = min(threads, LANES), tokenizer_of(weights)
        try:
            self._tokenizer = tokenizers.Tokenizer.from_file(str(tokenizer))
            self._model = self._load(str(weights), device, threads)
        except Exception as error:  # tokenizers raises nothing more particular
            raise CuefuseError(f"{weights}: Whisper cannot run on the device {device!r}: {error}") from error
        thinned = thinned_encoder(model) if self._model.device == "cpu" else None
        self._thinned = thinned and networks.session(thinned, threads=threads // self._lanes)
        if not thinned:
            keep_freed_memory()
        self._spectrogram = FeatureExtractor(feature_size=self._model.n_mels)
        # Whisper spells as the words before a window do, so the names are given as those words.
        names = self._tokenizer.encode(f" {', '.join(vocabulary)}.", add_special_tokens=False).ids
        if len(names) > MOST_PROMPT_TOKENS:
            raise CuefuseError(
                f"the vocabulary is {len(names)} tokens, and Whisper reads {MOST_PROMPT_TOKENS}. Give fewer names."
            )
        self._prompt = [self._tokenizer.token_to_id("<|startofprev|>"), *names] if vocabulary else []

    def _load(self, folder: str, device: str, threads: int) -> Any:
        import ctranslate2

        shares = {"inter_threads": self._lanes, "intra_threads": threads // self._lanes}
        if device == "cuda" or (device == "auto" and ctranslate2.get_cuda_device_count()):
            try:
                model = ctranslate2.models.Whisper(folder, "cuda", compute_type="auto", **shares)
                model.encode(self._view(np.zeros((1, model.n_mels, 100), np.float32)))  # loads cuBLAS, or fails
                return model
            except RuntimeError as error:
                if device == "cuda":
                    raise
                log.warning("Whisper cannot use the GPU (%s), and runs on the CPU.", error)
        return ctranslate2.models.Whisper(folder, "cpu", compute_type="auto", **shares)

    def hear(self, windows: Sequence[Floats], *, language: str | None, beam: int) -> list[Hypothesis]:
        """What is said in each window of up to thirty seconds. With no `language`, it is found from them all."""
        seconds = np.array([len(window) / RATE for window in windows])
        batches = np.array_split(np.arange(len(windows)), min(LANES, len(windows)))
        with ThreadPoolExecutor(self._lanes) as pool:
            encoded = np.stack(list(pool.map(self._encode, windows)))
            if language or not self._model.is_multilingual:
                languages = np.full(len(windows), language or "en")
            else:
                languages = _agreed(list(pool.map(self._detect, encoded)), seconds)
            parts = pool.map(lambda rows: self._decode(encoded[rows], languages[rows], seconds[rows], beam), batches)
            heard = [hypothesis for part in parts for hypothesis in part]
        return [
            self._in_halves(w, h.language, beam) if h.is_cut_off else h for w, h in zip(windows, heard, strict=True)
        ]

    def _in_halves(self, samples: Floats, language: str, beam: int) -> Hypothesis:
        """A window with more words than Whisper can write, parted at the quietest moment near its middle."""
        hop, third = RATE // 10, len(samples) // 3
        middle = samples[third : third + third // hop * hop].reshape(-1, hop)
        cut = third + int(middle.std(axis=1).argmin()) * hop + hop // 2
        first, second = self.hear([samples[:cut], samples[cut:]], language=language, beam=beam)
        shift = cut / RATE
        later = [w._replace(start=w.start + shift, end=w.end + shift, until=w.until + shift) for w in second.words]
        return Hypothesis(language, min(first.no_speech, second.no_speech), first.words + later)

    def _encode(self, samples: Floats) -> Floats:
        padded = np.pad(levelled(samples), (0, round(WINDOW * RATE) + 1 - len(samples)))[:-1]
        mel = np.ascontiguousarray(self._spectrogram(padded, padding=0)[None])
        if self._thinned:
            return np.asarray(self._thinned.run(None, {"mel": mel})[0])
        return np.array(self._model.encode(self._view(mel), to_cpu=True))[0, ::THINNING].copy()

    def _detect(self, encoded: Floats) -> dict[str, float]:
        return {token[2:-2]: chance for token, chance in self._model.detect_language(self._view(encoded[None]))[0]}

    def _decode(self, encoded: Floats, languages: Array, seconds: Floats, beam: int) -> list[Hypothesis]:
        from faster_whisper.tokenizer import Tokenizer

        multilingual = self._model.is_multilingual
        tokenizers = [Tokenizer(self._tokenizer, multilingual, "transcribe", str(code)) for code in languages]
        results = self._model.generate(
            self._view(encoded),
            [[*self._prompt, *tokenizer.sot_sequence, tokenizer.no_timestamps] for tokenizer in tokenizers],
            beam_size=beam,
            max_length=2 * MOST_TOKENS,  # CTranslate2 writes half of it
            return_no_speech_prob=True,
        )
        heard = []
        for frames, tokenizer, length, result in zip(encoded, tokenizers, seconds, results, strict=True):
            written = [token for token in result.sequences_ids[0] if token < tokenizer.eot]
            tokens = before_loop(written)
            is_cut_off = len(result.sequences_ids[0]) >= MOST_TOKENS and tokens == written and length > SHORTEST_WINDOW
            words = self._timed(frames, tokenizer, tokens, length) if tokens and not is_cut_off else []
            heard.append(Hypothesis(tokenizer.language_code, result.no_speech_prob, words, is_cut_off))
        return heard

    def _timed(self, encoded: Floats, tokenizer: Any, tokens: list[int], seconds: float) -> list[RecognisedWord]:
        """Times from the decoder's attention. They cost less than timestamp tokens, and each word has its own."""
        frames = max(round(seconds / FRAME), 4)
        # CTranslate2 counts spectrogram frames, which it takes to be two for each encoded one.
        aligned = self._model.align(
            self._view(encoded[None]), tokenizer.sot_sequence, [tokens], 2 * frames, median_filter_width=3
        )[0]
        rows, columns = np.transpose(aligned.alignments)
        times = columns[np.minimum(np.searchsorted(rows, np.arange(len(tokens) + 1)), len(rows) - 1)] * FRAME
        words: list[RecognisedWord] = []
        first = 0
        for text, pieces in zip(*tokenizer.split_to_word_tokens(tokens), strict=True):
            last = first + len(pieces)
            if words and not any(map(str.isalnum, text)):
                words[-1] = words[-1]._replace(text=words[-1].text + text, until=times[last])
            else:
                probability = float(np.mean(aligned.text_token_probs[first:last]))
                words.append(RecognisedWord(times[first], times[last], times[last], text, probability))
            first = last
        return words


def _agreed(chances: Sequence[dict[str, float]], seconds: Floats) -> Array:
    """Each window's own language where it is sure and long enough, and otherwise the one that most sound is in."""
    common = max(chances[0], key=lambda code: float(seconds @ [each[code] for each in chances]))
    own = [max(each, key=each.__getitem__) for each in chances]
    sure = [each[code] > SURE_OF_LANGUAGE for each, code in zip(chances, own, strict=True)] & (seconds > WINDOW / 3)
    return np.where(sure, own, common)
