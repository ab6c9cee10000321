"""A fitted pipeline, and the way from a recording through it to segments."""

import logging
import os
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import astuple, dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import Any, Literal, Self, TypeVar, cast

import numpy as np

from cuefuse.base import bundle
from cuefuse.base.arrays import State
from cuefuse.base.digests import key_of
from cuefuse.base.errors import CuefuseError, PluginError
from cuefuse.base.version import __version__
from cuefuse.config.config import Config
from cuefuse.config.layers import Layer, PipelineError, of_extractors
from cuefuse.config.wiring import learners_behind
from cuefuse.extraction.batch.workers import Workers
from cuefuse.extraction.cache import Cache
from cuefuse.extraction.keys import plugin_key
from cuefuse.features.table import Layout, Table
from cuefuse.io import outputs
from cuefuse.io.recordings.dataset import as_inputs
from cuefuse.io.recordings.recording import Recording
from cuefuse.model.choosing import chosen_for_most
from cuefuse.model.compatibility import needs_training, require_same_columns, state_under
from cuefuse.model.describing import described
from cuefuse.model.examples import Data, examples_of, labelled
from cuefuse.model.learning import can_run, derive
from cuefuse.model.model_file import Contents, check_versions, pack_model, read_model, require_installed, versions_of
from cuefuse.model.tables.fitted import FittedTable
from cuefuse.model.tables.table import FeatureTable
from cuefuse.model.training import fit_examples, log_odds_by_label
from cuefuse.plugin.guard import as_plugin_error
from cuefuse.plugin.learner import Controls, Titler, Trainable
from cuefuse.plugin.registry import Registry
from cuefuse.timeline.scores import BOUNDARY, Example, Scores
from cuefuse.timeline.segments import Segments
from cuefuse.timeline.trackset import Tracks

log = logging.getLogger(__name__)

T = TypeVar("T")
Given = str | os.PathLike[str] | Recording | Tracks


@dataclass(frozen=True)
class Analysis:
    """Each step of a model's answer for one recording."""

    tracks: Tracks
    table: Table
    scores: Scores
    segments: Segments


class Model:
    """A pipeline with what its plugins learned. `state["fusion"]` has the state of "boundary" or of labels."""

    def __init__(self, pipeline: Config, state: State, trained_on: Mapping[str, Any] | None = None) -> None:
        self._trained_with = pipeline
        self.pipeline = pipeline
        self.state = state
        self.trained_on = dict(trained_on or {})
        self.name = pipeline.name

    def __repr__(self) -> str:
        return f"<Model {self.name}>"

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (self.pipeline, self.state, self.trained_on), {"_trained_with": self._trained_with}

    @classmethod
    def fit(
        cls, pipeline: Config, data: Data | Iterable[Example], *, encoding: str | None, workers: Workers | None
    ) -> Self:
        inputs = as_inputs(data)
        if inputs and isinstance(inputs[0], Example):
            return cls(pipeline, *fit_examples(pipeline, inputs))
        labels = labelled(pipeline, inputs, encoding=encoding)
        pipeline = chosen_for_most(pipeline, labels, workers)
        model = cls(pipeline, *fit_examples(pipeline, examples_of(pipeline, labels, workers)))
        for warning in model.warnings():
            log.warning("%s", warning)
        return model

    @classmethod
    def untrained(cls, pipeline: Config) -> Self:
        """The model of a pipeline whose weights are all given."""
        spec, layout = pipeline.spec, pipeline.layout({})
        given = layout.fusion.given() if layout else None
        plugins = filter(None, (*spec.learners.values(), spec.decoder))
        if (layout and not given) or not all(plugin.works_untrained for plugin in plugins):
            raise needs_training(pipeline)
        return cls(pipeline, {"fusion": {BOUNDARY: given} if given else {}})

    @classmethod
    def load(
        cls,
        path: str | os.PathLike[str],
        *,
        overrides: Mapping[str, Any] | None = None,
        registry: Registry | None = None,
    ) -> "Model":
        """Runs no code from the file. `overrides` may change extractors, titlers and the decoder's settings."""
        path, overrides, registry = Path(path), overrides or {}, registry or Registry.installed()
        contents = read_model(path)
        layer = Layer.of(contents.pipeline, str(path), folder=path.parent.resolve()).without("choose")
        try:
            pipeline = Config.from_layers([layer], registry)
        except PipelineError:
            require_installed(contents.plugins, registry, path)
            # The file may name a folder of weights that the user must vouch for, or replace.
            pipeline = Config.from_layers([layer, *Layer.of_overrides(of_extractors(overrides))], registry)
        check_versions(contents.plugins, versions_of(pipeline.plugins()), path)
        return model_class(pipeline)(pipeline, contents.state, contents.trained_on).under(pipeline.changed(overrides))

    def save(self, path: str | os.PathLike[str], *, overwrite: bool = False) -> None:
        outputs.save("model", path, self.to_bytes(), self.pipeline.files, overwrite)

    def to_bytes(self) -> bytes:
        """The content of its model file."""
        pipeline = self.pipeline
        pipeline.require_saveable()
        data = {key: value for key, value in pipeline.to_data(extractors=True).items() if key != "choose"}
        plugins = pipeline.plugins()
        contents = Contents(pipeline=data, plugins=versions_of(plugins), trained_on=self.trained_on, state=self.state)
        return pack_model(contents)

    def under(self, pipeline: Config) -> Self:
        """What this model learned, run by a pipeline that differs only where nothing was learned."""
        model = type(self)(pipeline, state_under(pipeline, self.pipeline, self.state), self.trained_on)
        model._trained_with = self._trained_with
        return model

    def warnings(self) -> list[str]:
        """Doubts about the data that it was trained on."""
        return self.layout.fusion.warnings(self.trained_on.get("samples", {})) if self.layout else []

    def describe(self) -> dict[str, Sequence[str]]:
        """What each part learned, a line a finding."""
        spec, layout, findings = self.pipeline.spec, self.layout, dict[str, Sequence[str]]()
        for alias, learner in spec.learners.items():
            if (learned := self.state.get("learners", {}).get(alias)) is not None:
                findings[alias] = learner.describe(learned)
        if layout:
            findings |= {name: layout.fusion.describe(s, layout.columns) for name, s in self.state["fusion"].items()}
        if spec.decoder:
            findings["decoder"] = spec.decoder.describe(self.state.get("decoder") or {})
        return findings

    @cached_property
    def layout(self) -> Layout | None:
        return self.pipeline.layout(self.state.get("series", {}))

    def _state_of(self, section: str, name: str, plugin: Trainable) -> State | None:
        state: State | None = self.state.get(section, {}).get(name, {} if plugin.works_untrained else None)
        return state

    def tracks(self, given: Given, names: Iterable[str] | None = None, *, cache: Cache | None = None) -> Tracks:
        """The named tracks, of extractors or learners; by default all that the model reads."""
        pipeline = self.pipeline
        learners, extracted = pipeline.spec.learners, pipeline.extracted_tracks()
        if names is not None:
            learners, extracted = learners_behind(learners, names)
        if not isinstance(given, Tracks):
            given = pipeline.extraction(cache).run(Recording.from_path(given, registry=pipeline.registry), extracted)
        require_same_columns(pipeline, self._trained_with, self.state.get("series", {}), given)
        for alias, learner in learners.items():
            given = given.plus(derive(learner, self._state_of("learners", alias, learner), given))
        return given

    def score(self, tracks: Tracks) -> tuple[Table, Scores]:
        if not self.layout:
            scores = self.pipeline.unscored(tracks)
            return Table(scores.starts, scores.ends, np.empty((len(scores.starts), 0))), scores
        table, states = self.layout.table(tracks), self.state.get("fusion", {})
        with as_plugin_error(f"fusion of {self.name}"):
            odds = log_odds_by_label(self.layout.fusion, states, table.values)
            return table, Scores(table.starts, table.ends, np.column_stack(list(odds.values())), tuple(odds))

    def decode(
        self, scores: Scores, tracks: Tracks, controls: Controls | None = None, *, cache: Cache | None = None
    ) -> Segments:
        """Titled segments. A `cache` keeps the titles that are slow to write."""
        if not (decoder := self.pipeline.spec.decoder):
            raise CuefuseError(f"{self.name} has no `candidates` or `decoder`, so it cannot segment recordings.")
        with as_plugin_error(decoder):
            segments = decoder.decode(self.state.get("decoder") or {}, scores, tracks, controls or Controls())
            if not (decoder.detects or segments.cover(tracks.duration)):
                raise PluginError(f"the decoder {decoder.name!r} must cover the recording with gapless segments.")
        for titler in self.pipeline.spec.titlers:
            state = self._state_of("titlers", titler.name, titler)
            if state is not None and can_run(titler, tracks) and not all(segment.title for segment in segments):
                with as_plugin_error(titler):
                    titled = zip(segments, self._titles(titler, state, segments, tracks, cache), strict=True)
                    segments = Segments(replace(segment, title=segment.title or title) for segment, title in titled)
        return Segments(segments, meta={"duration": tracks.duration, "model": self.name})

    def _titles(
        self, titler: Titler, state: State, segments: Segments, tracks: Tracks, cache: Cache | None
    ) -> Sequence[str]:
        if cache is None or titler.quick() == titler:
            return titler.titles(state, segments, tracks)
        read = {need.track: tracks[need.track].to_state() for need in titler.wants() if need.track in tracks}
        given = bundle.pack({"state": state, "tracks": read}), list(map(astuple, segments)), tracks.duration
        key = key_of(plugin_key(titler, self.pipeline.registry, cache), given)
        kept = cache.remember("tracks", key, lambda: {"titles": list(titler.titles(state, segments, tracks))})
        return list(kept["titles"])

    def summaries(self, given: Given, segments: Segments, *, cache: Cache | None = None) -> list[str]:
        """A sentence or two on each segment, found or corrected, from the first titler that has any to give."""
        titlers = [*((titler.name, titler) for titler in self.pipeline.spec.titlers), *self._quick_titlers()]
        return self._ask(titlers, "summaries", [""] * len(segments), given, segments, cache)

    def terms(self, given: Given, segments: Segments, *, cache: Cache | None = None) -> list[Sequence[str]]:
        """Each segment's key terms, from the first quick titler that has any to give."""
        return self._ask(self._quick_titlers(), "terms", [()] * len(segments), given, segments, cache)

    def _quick_titlers(self) -> list[tuple[str, Titler]]:
        """The stand-ins for the pipeline's titlers and then for the default ones, by the name of their state."""
        defaults = (cast(Titler, entry.load()()) for entry in self.pipeline.registry.defaults("titler"))
        return [(titler.name, titler.quick()) for titler in (*self.pipeline.spec.titlers, *defaults)]

    def _ask(
        self,
        titlers: Iterable[tuple[str, Titler]],
        question: Literal["summaries", "terms"],
        answers: list[T],
        given: Given,
        segments: Segments,
        cache: Cache | None,
    ) -> list[T]:
        """The titlers are asked in turn, until no answer is empty."""
        for name, titler in titlers:
            if all(answers):
                break
            tracks = self.tracks(given, [need.track for need in titler.wants()], cache=cache)
            if (state := self._state_of("titlers", name, titler)) is not None and can_run(titler, tracks):
                with as_plugin_error(titler):
                    offered = getattr(titler, question)(state, segments.closed_at(tracks.duration), tracks)
                    answers = [known or other for known, other in zip(answers, offered, strict=True)]
        return answers

    def analyse(self, given: Given, controls: Controls | None = None, *, cache: Cache | None = None) -> Analysis:
        if isinstance(given, Tracks):
            tracks = self.tracks(given)
            table, scores = self.score(tracks)
            return Analysis(tracks, table, scores, self.decode(scores, tracks, controls, cache=cache))
        recording = Recording.from_path(given, registry=self.pipeline.registry)
        extraction = self.pipeline.extraction(cache)
        with recording.named_in_errors():
            tracks = extraction.run(recording, self.pipeline.extracted_tracks())
            analysis = self.analyse(tracks, controls, cache=extraction.cache)
        info = extraction.source(recording).info
        settings = {
            "cuefuse": __version__,
            "controls": (controls or Controls()).model_dump(),
            "pipeline": self._settings,
        }
        facts = {
            "media": recording.media and str(recording.media),
            "source": recording.transcript and str(recording.transcript),
            "frame_rate": info.frame_rate,
            "timecode": info.timecode,
            "mute": info.has_picture and not info.has_sound,
        }
        analysis.segments.meta |= {"recording": recording.id, "settings": settings}
        analysis.segments.meta |= {name: fact for name, fact in facts.items() if fact}
        return analysis

    @cached_property
    def _settings(self) -> dict[str, Any]:
        return self.pipeline.to_data(extractors=True)

    def segment(
        self, given: Given, *, count: int | None = None, shortest: float | None = None, detail: float = 0.0
    ) -> Segments:
        """About `count` segments, none shorter than `shortest` seconds; finer for `detail` above 0."""
        registry = self.pipeline.registry
        segments = self.analyse(given, Controls(count=count, shortest=shortest, detail=detail)).segments
        if isinstance(given, Tracks):
            return segments
        return described(segments, Recording.from_path(given, registry=registry), self._itself, Cache(), registry)

    def _itself(self) -> Self:
        return self


class TableModel(Model):
    """A model of the rows of feature tables. It is trained, saved and described as any other is."""

    @classmethod
    def fit(
        cls, pipeline: Config, data: Data | Iterable[Example], *, encoding: str | None, workers: Workers | None
    ) -> Self:
        assert pipeline.spec.table is not None
        table = FeatureTable.read(pipeline.spec.table, as_inputs(data), encoding=encoding)
        fitted = FittedTable.fit(pipeline.spec, table)
        samples = Counter(table.labels[table.labelled()].tolist())
        for warning in fitted.fusion.warnings(samples):
            log.warning("%s", warning)
        shares = fitted.fusion.mean_shares([fitted.state["fusion"]], table.X)
        return cls(pipeline, {"table": fitted.state}, {"rows": samples.total(), "shares": shares})

    @classmethod
    def untrained(cls, pipeline: Config) -> Self:
        raise needs_training(pipeline)

    @cached_property
    def fitted(self) -> FittedTable:
        return FittedTable.restored(self.pipeline, self.state.get("table"))

    def describe(self) -> dict[str, Sequence[str]]:
        return {"fusion": self.fitted.describe()}

    def tracks(self, given: Given, names: Iterable[str] | None = None, *, cache: Cache | None = None) -> Tracks:
        raise CuefuseError(f"{self.name} reads tables, not recordings. Use it with `cuefuse predict`.")


def model_class(pipeline: Config) -> type[Model]:
    return TableModel if pipeline.spec.table else Model
