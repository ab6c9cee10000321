"""Reads each new heading off its slide."""

from collections.abc import Mapping, Sequence

import numpy as np

from cuefuse import Array, Extractor, Frames, Gives, Inputs, Needs, Package, Series, Spans, Text, Track, Want
from cuefuse_plugins.video.ocr import Box, LineReader

WIDTH = 768
CONFIDENCE = 0.9
MOST_LINES = 4


class SlideHeadings(Extractor):
    """The heading of each slide section, as it is written. It runs when the `ocr` extra is installed."""

    name = "slide_headings"
    extra = "ocr"

    def provides(self) -> Sequence[Gives]:
        return [Gives("slide_headings", Text, "picture", "a slide's heading")]

    def wants(self) -> Sequence[Want]:
        needs = [Needs("slide_sections", Spans), Needs("heading_places", Series)]
        return [Package("rapidocr"), *needs, Frames(width=WIDTH, at="heading_places")]

    def extract(self, inputs: Inputs) -> Mapping[str, Track]:
        sections = inputs.tracks.required("slide_sections", Spans)
        places = inputs.tracks.required("heading_places", Series).values
        reader, texts = LineReader(threads=inputs.threads, confidence=CONFIDENCE), []
        for frame, place in zip(inputs.frames(), places, strict=True):
            boxes = _heading_boxes(reader.find(frame.pixels), place * frame.pixels.shape[:2])
            lines = [reader.read(frame.pixels[top:bottom, left:right]) for left, top, right, bottom in boxes]
            texts.append(" ".join(lines) if all(lines) else "")  # half a heading is worse than none
        headings = Text(sections.starts, sections.ends, texts, labels=["headline"] * len(texts))
        return {"slide_headings": headings.take(np.array([sum(map(str.isalpha, text)) > 1 for text in texts]))}


def _heading_boxes(boxes: Sequence[Box], place: Array) -> list[Box]:
    """The line at that place, and the lines as tall as it that run on from it, in reading order."""
    down, across = place
    chosen = [box for box in boxes if box[0] <= across <= box[2] and box[1] <= down <= box[3]][:1]
    for box in sorted(set(boxes) - set(chosen), key=lambda box: abs(box[1] - down)):
        if len(chosen) < MOST_LINES and any(_runs_on(box, other, chosen[0][3] - chosen[0][1]) for other in chosen):
            chosen.append(box)
    return sorted(chosen, key=lambda box: (round((box[1] - chosen[0][1]) / (chosen[0][3] - chosen[0][1])), box[0]))


def _runs_on(box: Box, other: Box, height: int) -> bool:
    apart_down, apart_across = (max(box[n], other[n]) - min(box[n + 2], other[n + 2]) for n in (1, 0))
    return 0.8 < (box[3] - box[1]) / height < 1.25 and apart_down < 0.4 * height and apart_across < height
