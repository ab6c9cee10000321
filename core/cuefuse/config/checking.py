"""Checks a pipeline whole, before any decoding, and lists every problem with its path and line."""

from collections.abc import Iterator, Mapping
from contextlib import suppress
from typing import Any, cast

from pydantic import TypeAdapter, ValidationError

from cuefuse.base.errors import CuefuseError
from cuefuse.base.yaml_document import Location
from cuefuse.config.layers import Layer, merge, merged, strings_in
from cuefuse.config.ordering import in_order, insists_on
from cuefuse.config.problems import PipelineError
from cuefuse.config.spec import BY_NAME, Spec
from cuefuse.extraction.providers import Providers
from cuefuse.features.references import Offer
from cuefuse.plugin.choice import Use
from cuefuse.plugin.extractor import Extractor
from cuefuse.plugin.guard import as_plugin_error
from cuefuse.plugin.learner import Decoder, Learner, Titler, Trainable
from cuefuse.plugin.problems import Problem, problems_in
from cuefuse.plugin.registry import Registry
from cuefuse.plugin.streams import Stream
from cuefuse.plugin.wants import Needs


def check(layers: list[Layer], registry: Registry) -> tuple[Spec, Offer]:
    """The settings, and the tracks on offer. Raises PipelineError."""
    data = _with_plugin_choices(merged(layers, registry), registry, fast=any(layer.fast for layer in layers))
    context = {
        "registry": registry,
        "folder": next((layer.folder for layer in reversed(layers) if layer.folder), None),
        "given": {text for layer in layers if not layer.folder for text in strings_in(layer.document.data)},
    }
    wiring = _Wiring(data, registry, context)
    problems = list(wiring.problems())
    try:
        spec = Spec.model_validate(
            data, context=context | {"offer": wiring.offer if data.get("table") is None else None}
        )
    except ValidationError as error:
        raise PipelineError.listing([*problems_in(error, Spec, registry), *problems], layers) from None
    if problems:
        raise PipelineError.listing(problems, layers)
    try:
        return spec.model_copy(update={"learners": in_order(spec.learners)}), wiring.offer
    except ValueError as error:
        raise PipelineError.listing([Problem(("learners",), str(error))], layers) from None


def _with_plugin_choices(data: dict[str, Any], registry: Registry, *, fast: bool) -> dict[str, Any]:
    """Each named plugin as the {name: settings} that a plugin setting takes, and defaults for what is left out."""

    def choice(alias: str, settings: Any) -> Any:
        if not isinstance(settings, Mapping):
            return None if settings is False else {alias: settings}
        return {str(settings.get("use", alias)): {key: value for key, value in settings.items() if key != "use"}}

    if isinstance(data.get("fast"), dict) and isinstance(extractors := data.get("extractors", {}), dict):
        # An extractor that the user turned off stays off.
        data["fast"] = {
            name: extractors.get(name) is not False and merge(extractors.get(name), settings)
            for name, settings in data["fast"].items()
        }
        data["extractors"] = extractors | data["fast"] if fast else extractors
    for section in BY_NAME:
        if isinstance(data.get(section), dict):
            data[section] = {str(alias): choice(str(alias), settings) for alias, settings in data[section].items()}
    if candidates := data.get("candidates"):
        fields = candidates if isinstance(candidates, dict) else getattr(candidates, "__dict__", {})
        detects = any(fields.get(way) for way in ("spans", "windows", "whole"))
        if not data.get("decoder"):
            fitting = (e for e in registry.defaults("decoder") if getattr(e.load(), "detects", None) == detects)
            data["decoder"] = next((entry.full_name for entry in fitting), None)
        data.setdefault("titlers", [] if detects else [entry.full_name for entry in registry.defaults("titler")])
    if isinstance(data.get("titlers"), str | dict | Titler):
        data["titlers"] = [data["titlers"]]
    return data


class _Wiring:
    """Which plugin gives and wants which track. A plugin with wrong settings is taken with its defaults here."""

    def __init__(self, data: dict[str, Any], registry: Registry, context: dict[str, Any]) -> None:
        self.data, self.registry, self.context = data, registry, context
        self.offer = Offer(Providers(registry, self._section("extractors", Extractor)))

    def _plugin(self, kind: type[Any], choice: Any) -> Any:
        adapter: TypeAdapter[Any] = TypeAdapter(cast(Any, Use)[kind])
        for attempt in (choice, *(choice if isinstance(choice, dict) else ())):
            with suppress(ValidationError):
                plugin = adapter.validate_python(attempt, context=self.context)
                with as_plugin_error(plugin):
                    plugin.wants(), getattr(plugin, "provides", tuple)()
                return plugin
        return None

    def _section(self, name: str, kind: type[Any]) -> dict[str, Any]:
        section = self.data.get(name)
        return {alias: self._plugin(kind, c) for alias, c in section.items()} if isinstance(section, dict) else {}

    def problems(self) -> Iterator[Problem]:
        for section in ("extractors", "fast"):
            for alias, extractor in self._section(section, Extractor).items():
                if extractor:
                    yield from self._unmet(extractor, (section, alias))
                elif self.data[section][alias] is None:
                    try:
                        self.registry.find(alias, kind="extractor")
                    except CuefuseError as error:
                        yield Problem((section, alias), str(error))
        learners = self._section("learners", Learner)
        for alias, learner in learners.items():
            for gives in learner.provides() if learner else ():
                if self.offer.declared(gives.track):
                    yield Problem(
                        ("learners", alias), f"the track {gives.track!r} is provided already. Name it otherwise."
                    )
                self.offer.learned[gives.track] = gives
        for alias, learner in learners.items():
            yield from self._unmet(learner, ("learners", alias))
        yield from self._unmet(self._plugin(Decoder, self.data.get("decoder")), ("decoder",))
        titlers = self.data.get("titlers")
        for index, titler in enumerate(titlers if isinstance(titlers, list | tuple) else ()):
            yield from self._unmet(self._plugin(Titler, titler), ("titlers", index))

    def _unmet(self, plugin: Extractor | Trainable | None, location: Location) -> Iterator[Problem]:
        for cause in unmet_wants(plugin, self.offer) if plugin else ():
            yield Problem(location, cause)


def unmet_wants(plugin: Extractor | Trainable, offer: Offer) -> Iterator[str]:
    """What is wrong with a plugin's wants, given the tracks on offer."""
    needs = [want for want in plugin.wants() if isinstance(want, Needs)]
    streams = [want for want in plugin.wants() if isinstance(want, Stream)]
    if len(streams) > 1:
        yield "an extractor may want one stream of sound or frames. Make it two extractors."
    for track in {name for want in streams for name in (want.over, want.at) if name} - {need.track for need in needs}:
        yield f"its stream is limited by the track {track!r}, so it must also declare Needs({track!r})."
    for need in needs:
        try:
            kind = offer.require(need.track).kind
        except ValueError as error:
            if insists_on(plugin, need):
                yield str(error)
        else:
            if not issubclass(kind, need.kind):
                yield f"it needs {need.track!r} as {need.kind.__name__}, but that is a track of {kind.__name__}."
