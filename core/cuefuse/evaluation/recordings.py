"""Labelled recordings, to score a model on or to try pipelines on."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial

import numpy as np

from cuefuse.base import progress
from cuefuse.evaluation.boundaries import Matching
from cuefuse.evaluation.labelled_data import LabelledData
from cuefuse.evaluation.report import Report
from cuefuse.evaluation.scoring import Scored, score_segments
from cuefuse.extraction.batch.workers import Workers
from cuefuse.extraction.cache import Cache
from cuefuse.fusion.folds import Fold, Splitter
from cuefuse.io.recordings.recording import Recording
from cuefuse.model.choosing import chosen_for_most
from cuefuse.model.examples import Data, examples_of, labelled
from cuefuse.model.pipeline import Pipeline
from cuefuse.model.segmenter import Segmenter
from cuefuse.timeline.scores import Example, Scores
from cuefuse.timeline.segments import Segments


class LabelledRecordings(LabelledData):
    """`first` says whether labels may overlap, and gives the tolerance that all pipelines are scored at."""

    unit = "recordings"
    fewest = 8

    def __init__(
        self, data: Data, first: Pipeline, *, matching: Matching, encoding: str | None, workers: Workers | None
    ) -> None:
        self._labels, self._workers = labelled(first, data, encoding=encoding), workers or Workers()
        self._tolerance = self.chosen(first).spec.tolerance
        self._score = partial(score_segments, matching=matching, detection=first.spec.detects)
        self._extracted: tuple[object, list[Example]] = None, []
        groups = np.unique([recording.group for recording in self._labels], return_inverse=True)[1]
        clip_labels = np.unique([recording.clip_label or "" for recording in self._labels], return_inverse=True)[1]
        self.splitter = Splitter(groups, clip_labels)

    def score(self, segmenter: Segmenter, tolerance: float | None) -> Report:
        """The figures of a model that is fitted already."""
        registry = segmenter.pipeline.registry
        answers = self._workers.gather(partial(_answer, segmenter), list(self._labels), registry=registry)
        pairs = zip(self._labels.items(), answers, strict=True)
        scored = [Scored(truth, *answer, recording.group) for (recording, truth), answer in pairs]
        return self._score(scored, tolerance=self._tolerance if tolerance is None else tolerance)

    def validate(self, pipeline: Pipeline, folds: Sequence[Fold]) -> Report:
        pipeline = pipeline.changed({"titlers": []})
        examples, scored = self._examples(pipeline), []
        for train, test in progress.counted(folds, "folds", len(folds)):
            model = pipeline.fit([examples[index] for index in train])
            for example in (examples[index] for index in test):
                analysis = model.analyse(example.tracks)
                scored.append(Scored(example.labels, analysis.segments, analysis.scores, example.group))
        return replace(self._score(scored, tolerance=self._tolerance), warnings=model.warnings())

    def modalities(self, pipeline: Pipeline) -> dict[str, str]:
        return {track: pipeline.track_index.require(track).modality for track in pipeline.fused_tracks()}

    def chosen(self, pipeline: Pipeline) -> Pipeline:
        return chosen_for_most(pipeline, self._labels, self._workers)

    def _examples(self, pipeline: Pipeline) -> list[Example]:
        """The last pipeline's are kept, since the next one mostly reads the same tracks."""
        wanted = pipeline.spec.extractors, pipeline.spec.without, set(pipeline.extracted_tracks())
        if self._extracted[0] != wanted:
            self._extracted = wanted, examples_of(pipeline, self._labels, self._workers)
        return self._extracted[1]


def _answer(segmenter: Segmenter, recording: Recording, cache: Cache) -> tuple[Segments, Scores]:
    model = segmenter.model_for(recording, cache)
    analysis = model.under(model.pipeline.changed({"titlers": []})).analyse(recording, cache=cache)
    return analysis.segments, analysis.scores
