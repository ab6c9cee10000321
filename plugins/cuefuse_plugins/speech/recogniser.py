"""Whisper: windows of sound in, timed words out."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from cuefuse import Array, CuefuseError, Floats
from cuefuse.toolkit.framing import RATE, sliding
from cuefuse_plugins.speech.ctranslate import CTranslateWhisper, on_gpu
from cuefuse_plugins.speech.network import FRAME, Network, Written
from cuefuse_plugins.speech.packing import WINDOW
from cuefuse_plugins.speech.quick.graphs import quick_graphs
from cuefuse_plugins.speech.quick.whisper import QuickWhisper
from cuefuse_plugins.speech.whisper_weights import tokenizer_of, whisper_weights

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
    """A loaded model for `lanes` callers at once, which expects the names of `vocabulary`.

    Its answers do not depend on the number of threads.
    """

    def __init__(
        self, model: str, *, device: str, threads: int, lanes: int = 1, vocabulary: Sequence[str] = ()
    ) -> None:
        import tokenizers
        from faster_whisper.feature_extractor import FeatureExtractor

        weights = whisper_weights(model)
        tokenizer, graphs = tokenizer_of(weights), quick_graphs(model)
        self._network: Network[Any]
        try:
            self._tokenizer = tokenizers.Tokenizer.from_file(str(tokenizer))
            if device != "cpu" and (network := on_gpu(weights, lanes=lanes, is_required=device == "cuda")):
                self._network = network
            elif graphs:  # the callers' own threads work too
                self._network = QuickWhisper(graphs, self._tokenizer, threads=threads - lanes + 1)
            else:
                self._network = CTranslateWhisper(weights, "cpu", lanes=lanes, threads=threads)
        except Exception as error:  # tokenizers raises nothing more particular
            # Other models' folders may be the user's only copy.
            advice = " Delete this folder to have it made again." if graphs and device != "cuda" else ""
            raise CuefuseError(f"{weights}: Whisper cannot run on the device {device!r}: {error}{advice}") from error
        self._spectrogram = FeatureExtractor(feature_size=self._network.bands)
        # Whisper spells as the words before a window do, so the names are given as those words.
        names = self._tokenizer.encode(f" {', '.join(vocabulary)}.", add_special_tokens=False).ids
        if len(names) > MOST_PROMPT_TOKENS:
            raise CuefuseError(
                f"the vocabulary is {len(names)} tokens, and Whisper reads {MOST_PROMPT_TOKENS}. Give fewer names."
            )
        self._prompt: list[Any] = [self._tokenizer.token_to_id("<|startofprev|>"), *names] if vocabulary else []

    def hear(self, windows: Sequence[Floats], *, language: str | None, beam: int) -> list[Hypothesis]:
        """What is said in each window of up to thirty seconds. With no `language`, it is found from them all."""
        from faster_whisper.tokenizer import Tokenizer

        network, seconds = self._network, np.array([len(window) / RATE for window in windows])
        encoded = network.encode(list(map(self._spectrogram_of, windows)))
        if language or not network.is_multilingual:
            languages = np.full(len(windows), language or "en")
        else:
            languages = _agreed(network.languages(encoded), seconds)
        tokenizers = [Tokenizer(self._tokenizer, network.is_multilingual, "transcribe", str(c)) for c in languages]
        prompts = [[*self._prompt, *tokenizer.sot_sequence, tokenizer.no_timestamps] for tokenizer in tokenizers]
        results = network.write(encoded, prompts, beam=beam, most=MOST_TOKENS)
        heard = []
        for window, tokenizer, length, result in zip(windows, tokenizers, seconds, results, strict=True):
            written = [token for token in result.tokens if token < tokenizer.eot]
            tokens = before_loop(written)
            if len(result.tokens) >= MOST_TOKENS and tokens == written and length > SHORTEST_WINDOW:
                heard.append(self._in_halves(window, tokenizer.language_code, beam))
            else:
                words = _timed(result, tokenizer, tokens, length) if tokens else []
                heard.append(Hypothesis(tokenizer.language_code, result.no_speech, words))
        return heard

    def _in_halves(self, samples: Floats, language: str, beam: int) -> Hypothesis:
        """A window with more words than Whisper can write, parted at the quietest moment near its middle."""
        hop, third = RATE // 10, len(samples) // 3
        middle = samples[third : third + third // hop * hop].reshape(-1, hop)
        cut = third + int(middle.std(axis=1).argmin()) * hop + hop // 2
        first, second = self.hear([samples[:cut], samples[cut:]], language=language, beam=beam)
        shift = cut / RATE
        later = [w._replace(start=w.start + shift, end=w.end + shift, until=w.until + shift) for w in second.words]
        return Hypothesis(language, min(first.no_speech, second.no_speech), first.words + later)

    def _spectrogram_of(self, samples: Floats) -> Floats:
        padded = np.pad(levelled(samples), (0, round(WINDOW * RATE) + 1 - len(samples)))[:-1]
        return np.ascontiguousarray(self._spectrogram(padded, padding=0)[None])


def _timed(written: Written, tokenizer: Any, tokens: list[int], seconds: float) -> list[RecognisedWord]:
    """Times from the decoder's attention. They cost less than timestamp tokens, and each word has its own."""
    aligned = written.align(tokens, max(round(seconds / FRAME), 4))
    times, first, words = aligned.frames * FRAME, 0, list[RecognisedWord]()
    for text, pieces in zip(*tokenizer.split_to_word_tokens(tokens), strict=True):
        last = first + len(pieces)
        if words and not any(map(str.isalnum, text)):
            words[-1] = words[-1]._replace(text=words[-1].text + text, until=times[last])
        else:
            probability = float(aligned.probabilities[first:last].mean())
            words.append(RecognisedWord(times[first], times[last], times[last], text, probability))
        first = last
    return words


def _agreed(chances: Sequence[dict[str, float]], seconds: Floats) -> Array:
    """Each window's own language where it is sure and long enough, and otherwise the one that most sound is in."""
    common = max(chances[0], key=lambda code: float(seconds @ [each[code] for each in chances]))
    own = [max(each, key=each.__getitem__) for each in chances]
    sure = [each[code] > SURE_OF_LANGUAGE for each, code in zip(chances, own, strict=True)] & (seconds > WINDOW / 3)
    return np.array([token[2:-2] for token in np.where(sure, own, common)])
