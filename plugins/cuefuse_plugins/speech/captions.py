"""Captions as they were written: from the transcript beside a recording, or else from inside the media."""

from collections.abc import Mapping, Sequence

from cuefuse import Captions, Extractor, Gives, Inputs, Text, Track, Transcript, Want


def _unless_empty(captions: Text) -> Mapping[str, Track]:
    return {"captions": captions} if any(map(str.strip, captions.texts)) else {}


class TranscriptCaptions(Extractor):
    """The cues of the transcript file beside the recording."""

    name = "transcript"
    priority = 10

    def provides(self) -> Sequence[Gives]:
        return [Gives("captions", Text, "words")]

    def wants(self) -> Sequence[Want]:
        return [Transcript()]

    def extract(self, inputs: Inputs) -> Mapping[str, Track]:
        return _unless_empty(inputs.transcript())


class EmbeddedCaptions(Extractor):
    """The cues carried inside the media, as a subtitle stream or as EIA-608."""

    name = "embedded_captions"

    def provides(self) -> Sequence[Gives]:
        return [Gives("captions", Text, "words")]

    def wants(self) -> Sequence[Want]:
        return [Captions()]

    def extract(self, inputs: Inputs) -> Mapping[str, Track]:
        return _unless_empty(inputs.captions())
