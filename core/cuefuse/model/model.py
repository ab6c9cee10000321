"""A fitted pipeline, and the way from a recording through it to segments."""

import os
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np

from cuefuse.base.arrays import State
from cuefuse.base.errors import CuefuseError, PluginError
from cuefuse.base.version import __version__
from cuefuse.config.layers import Layer
from cuefuse.extraction.cache import Cache
from cuefuse.features.table import Layout, Table
from cuefuse.io import outputs
from cuefuse.io.recordings.recording import Recording
from cuefuse.model.learning import can_run, derive, learners_behind
from cuefuse.model.model_file import Contents, check_versions, pack_model, read_model, versions_of
from cuefuse.plugin.guard import as_plugin_error
from cuefuse.plugin.learner import Controls, Trainable
from cuefuse.plugin.registry import Registry
from cuefuse.timeline.scores import BOUNDARY, Scores
from cuefuse.timeline.segments import Segments
from cuefuse.timeline.trackset import Tracks

if TYPE_CHECKING:
    from cuefuse.model.pipeline import Pipeline

Given = str | os.PathLike[str] | Recording | Tracks


@dataclass(frozen=True)
class Analysis:
    """Each step of a model's answer for one recording."""

    tracks: Tracks
    table: Table
    scores: Scores
    segments: Segments


class Model:
    """A pipeline with what its plugins learned. `state["fusion"]` has a state for "boundary", or one for each label."""

    def __init__(
        self,
        pipeline: "Pipeline",
        state: State,
        *,
        trained_on: Mapping[str, Any] | None = None,
        name: str | None = None,
    ) -> None:
        self.pipeline = pipeline
        self.state = state
        self.trained_on = dict(trained_on or {})
        self.name = name or pipeline.name

    def __repr__(self) -> str:
        return f"<Model {self.name}>"

    def __reduce__(self) -> tuple[Any, ...]:
        return Model, (self.pipeline, self.state), {"trained_on": self.trained_on, "name": self.name}

    @classmethod
    def untrained(cls, pipeline: "Pipeline") -> "Model":
        """The model of a pipeline whose weights are all given."""
        spec, layout = pipeline.spec, pipeline.layout({})
        given = layout.fusion.given() if layout else None
        plugins = filter(None, (*spec.learners.values(), spec.decoder))
        if spec.table or (layout and not given) or not all(plugin.works_untrained for plugin in plugins):
            raise _needs_training(pipeline, "")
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
        from cuefuse.model.pipeline import Pipeline

        path = Path(path)
        contents = read_model(path)
        layer = Layer.of(contents.pipeline, str(path), folder=path.parent.resolve()).without("choose")
        # Extractors come first, since a folder of weights that the file names may be one that the user must vouch for.
        extractors = {key: value for key, value in (overrides or {}).items() if key.startswith("extractors")}
        pipeline = Pipeline.from_layers([layer, *Layer.of_overrides(extractors)], registry or Registry.installed())
        model = cls(pipeline, contents.state, trained_on=contents.trained_on)
        check_versions(contents.plugins, versions_of(pipeline.plugins()), path)
        return model.under(pipeline.changed(overrides or {}))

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

    def under(self, pipeline: "Pipeline") -> "Model":
        """What this model learned, run by a pipeline that differs only where nothing was learned."""
        mine, theirs = self.pipeline.spec, pipeline.spec
        changed = [part for part in ("learners", "table", "fusion") if getattr(mine, part) != getattr(theirs, part)]
        if mine.detects != theirs.detects:
            changed.append("candidates")
        state = self.state
        if theirs.decoder and type(theirs.decoder) is not type(mine.decoder):
            state = state | {"decoder": {}}
            changed += [] if theirs.decoder.works_untrained else ["decoder"]
        if changed:
            raise _needs_training(
                pipeline, f", as it changes the {' and '.join(changed)} that the model was fitted with"
            )
        return Model(pipeline, state, trained_on=self.trained_on)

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
        for alias, learner in learners.items():
            given = given.plus(derive(learner, self._state_of("learners", alias, learner), given))
        return given

    def score(self, tracks: Tracks) -> tuple[Table, Scores]:
        if not self.layout:
            scores = self.pipeline.unscored(tracks)
            return Table(scores.starts, scores.ends, np.empty((len(scores.starts), 0))), scores
        table, states = self.layout.table(tracks), self.state.get("fusion", {})
        with as_plugin_error(f"fusion of {self.name}"):
            odds = [
                self.layout.fusion.log_odds(s, table.values) if len(table.starts) else table.starts
                for s in states.values()
            ]
            return table, Scores(table.starts, table.ends, np.column_stack(odds), tuple(states))

    def decode(self, scores: Scores, tracks: Tracks, controls: Controls | None = None) -> Segments:
        """Titled segments."""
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
                    titled = zip(segments, titler.titles(state, segments, tracks), strict=True)
                    segments = Segments(replace(segment, title=segment.title or title) for segment, title in titled)
        return Segments(segments, meta={"duration": tracks.duration, "model": self.name})

    def analyse(self, given: Given, controls: Controls | None = None, *, cache: Cache | None = None) -> Analysis:
        if isinstance(given, Tracks):
            tracks = self.tracks(given)
            table, scores = self.score(tracks)
            return Analysis(tracks, table, scores, self.decode(scores, tracks, controls))
        recording = Recording.from_path(given, registry=self.pipeline.registry)
        extraction = self.pipeline.extraction(cache)
        with recording.named_in_errors():
            analysis = self.analyse(extraction.run(recording, self.pipeline.extracted_tracks()), controls)
        info = extraction.source(recording).info
        settings = {
            "cuefuse": __version__,
            "controls": (controls or Controls()).model_dump(),
            "pipeline": self._settings,
        }
        facts = {
            "media": recording.media and str(recording.media),
            "frame_rate": info.frame_rate,
            "timecode": info.timecode,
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
        return self.analyse(given, Controls(count=count, shortest=shortest, detail=detail)).segments


def _needs_training(pipeline: "Pipeline", why: str) -> CuefuseError:
    return CuefuseError(f"{pipeline.name} must be trained first{why}: cuefuse train DATA -p {pipeline.name} -o MODEL")
