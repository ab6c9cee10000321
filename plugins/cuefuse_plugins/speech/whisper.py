"""Words from the sound, by Whisper."""

from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, wait
from contextvars import copy_context
from dataclasses import replace
from functools import cache, partial
from itertools import islice
from threading import Lock
from typing import Annotated, Literal

import numpy as np
from pydantic import AfterValidator, Field, field_validator

from cuefuse import (
    Array,
    Extractor,
    Floats,
    Gives,
    Inputs,
    Needs,
    Sound,
    Spans,
    Text,
    Track,
    TrackName,
    Want,
    WeightsName,
    intervals,
)
from cuefuse.toolkit.framing import RATE
from cuefuse.toolkit.tokens import SENTENCE_END
from cuefuse_plugins.speech.packing import Packing
from cuefuse_plugins.speech.quick.graphs import quick_graphs
from cuefuse_plugins.speech.recogniser import Recogniser
from cuefuse_plugins.speech.transcription import transcribe
from cuefuse_plugins.speech.whisper_weights import full_name, whisper_weights

CHUNK, FEWEST = 6, 2
"""The most windows that are transcribed and saved together, and the fewest that settle a language."""
LANES = 2
"""So many chunks are heard at once. More would cost memory, and the cores are shared out among these."""
PHRASE_PAUSE, PHRASE_LETTERS = 0.5, 84
"""A phrase ends with its sentence, at a pause of so many seconds, or before it outgrows two lines of subtitles."""


def _within_speech(starts: Floats, ends: Floats, speech: Floats) -> tuple[Floats, Floats]:
    """Attention lets a word run into the pause beside it. Each is kept to the speech that holds most of it."""
    so_far = intervals.covered(speech, np.zeros((2, len(starts))), [starts, ends]).mean(axis=0)
    own = speech[np.minimum(np.searchsorted(np.cumsum(np.diff(speech)), so_far + 1e-6), len(speech) - 1)]
    return np.maximum.accumulate(np.clip(starts, *own.T)), np.maximum.accumulate(np.clip(ends, *own.T))


def _row_openings(starts: Floats, ends: Floats, texts: Sequence[str], *, letters: int) -> Array:
    """The words that open a row. Whisper's pieces of "U.S." or "3.5" have no space between them, and stay together."""
    openings, said = [], 0
    for at, text in enumerate(texts):
        can_open = text.startswith(" ") or not text.isascii()
        if (
            not at
            or starts[at] - ends[at - 1] >= PHRASE_PAUSE
            or (can_open and (SENTENCE_END.search(texts[at - 1]) or said + len(text.encode()) > letters))
        ):
            openings.append(at)
            said = 0
        said += len(text.encode())
    return np.array(openings, dtype=int)


def _in_lanes(work: Iterable[Callable[[], Text]], lanes: int) -> list[Text]:
    """Each one's result. The next is made ready while the lanes are busy, and no more, so memory stays flat."""
    futures: list[Future[Text]] = []
    with ThreadPoolExecutor(lanes) as pool:
        for job in work:
            if len(running := [future for future in futures if not future.done()]) == lanes:
                wait(running, return_when=FIRST_COMPLETED)
            if any(future.done() and future.exception() for future in futures):
                break
            futures.append(pool.submit(copy_context().run, job))
    return [future.result() for future in futures]


class WhisperListener(Extractor):
    """What extractors that run Whisper have in common."""

    model: Annotated[WeightsName, AfterValidator(full_name)] = Field(
        "openai/whisper-base",
        description="A name such as small or turbo, or a repository or folder of safetensors or CTranslate2 files.",
    )
    device: Literal["auto", "cpu", "cuda"] = Field("auto", description="With auto, a CUDA device where there is one.")

    def download(self) -> None:
        whisper_weights(self.model)
        quick_graphs(self.model)

    def listen(
        self,
        inputs: Inputs,
        *,
        within: Floats,
        language: str | None,
        beam: int,
        letters: int,
        vocabulary: Sequence[str] = (),
    ) -> Text:
        """The speech `within` some intervals of the wanted sound, in rows of up to so many letters."""
        spans = inputs.tracks.required("quick_speech", Spans)
        packing = Packing.of(intervals.union(spans.starts, spans.ends), within=within)
        if not len(packing):
            return Text([], [], [], meta={"language": language})
        count = min(-(-len(packing) // (LANES * CHUNK)) * LANES, max(len(packing) // FEWEST, 1))
        chunks, lanes, loading = np.array_split(packing.edges[:-1], count), min(LANES, count, inputs.threads), Lock()
        recogniser = cache(
            lambda: Recogniser(
                self.model, device=self.device, threads=inputs.threads, lanes=lanes, vocabulary=vocabulary
            )
        )

        def compute(windows: list[Floats], opening: float) -> Text:
            with loading:
                loaded = recogniser()
            speech = packing.packed(packing.speech) - opening
            return transcribe(loaded, windows, speech, language=language, beam=beam).shifted(opening)

        stream = packing.windows(inputs.sound())
        work = (partial(compute, list(islice(stream, len(chunk))), chunk[0]) for chunk in chunks)
        parts = _in_lanes((partial(inputs.checkpoint, *numbered) for numbered in enumerate(work)), lanes)
        words = Text.join(parts)
        starts, ends = _within_speech(packing.unpacked(words.starts), packing.unpacked(words.ends), packing.speech)
        openings = _row_openings(starts, ends, words.texts, letters=letters)
        closings = np.r_[openings[1:], len(words)][: len(openings)]
        texts = ["".join(words.texts[first:last]).strip() for first, last in zip(openings, closings, strict=True)]
        main = sum((Counter(part.meta["languages"]) for part in parts), Counter[str]()).most_common(1)
        return Text(starts[openings], ends[closings - 1], texts, meta={"language": main[0][0] if main else language})


class Whisper(WhisperListener):
    """Words from the sound, by Whisper. Only speech is transcribed, packed into full windows."""

    name = "whisper"
    precious = True
    language: str | None = Field(None, description="A code such as de. By default it is found from all the speech.")
    beam: int = Field(2, ge=1, le=10, description="The search's width. 1 is a little faster, and errs more.")
    vocabulary: tuple[str, ...] = Field((), max_length=100, description="Names to expect, as they are spelt.")
    rows: Literal["phrases", "words"] = Field("phrases", description="What each row of the track holds.")
    over: TrackName | None = Field(None, description="A track of spans. Only these are transcribed.")

    @field_validator("language")
    @classmethod
    def _is_known(cls, code: str | None) -> str | None:
        if code is not None:
            import tokenizers
            from faster_whisper.tokenizer import Tokenizer

            # Its error lists the codes.
            Tokenizer(tokenizers.Tokenizer(tokenizers.models.BPE()), True, "transcribe", code)
        return code

    def provides(self) -> Sequence[Gives]:
        return [Gives("words", Text, "words", "a phrase")]

    def wants(self) -> Sequence[Want]:
        chosen = [Needs(self.over, Spans)] if self.over else []
        return [Sound(rate=RATE, over=self.over), Needs("quick_speech", Spans), *chosen]

    def extract(self, inputs: Inputs) -> Mapping[str, Track]:
        over = inputs.tracks.required(self.over, Spans) if self.over else None
        within = intervals.union(over.starts, over.ends) if over else np.array([[0, inputs.tracks.duration]])
        letters = PHRASE_LETTERS if self.rows == "phrases" else 0
        words = self.listen(
            inputs, within=within, language=self.language, beam=self.beam, letters=letters, vocabulary=self.vocabulary
        )
        return {"words": replace(words, examined=within) if over else words}
