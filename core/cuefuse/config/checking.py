"""Checks a pipeline whole, before any decoding, and lists every problem with its path and line.

Extractors and learners are validated first, since the other settings may only name the tracks that these give.
"""

from contextlib import suppress
from typing import Any

from pydantic import ValidationError

from cuefuse.base.errors import CuefuseError
from cuefuse.config.format1.pipelines import up_to_date
from cuefuse.config.layers import Layer, PipelineError, merged
from cuefuse.config.normalising import strings_in
from cuefuse.config.spec import Spec
from cuefuse.config.wiring import unmet_wants
from cuefuse.extraction.providers import Providers
from cuefuse.features.references import TrackIndex
from cuefuse.plugin.guard import as_plugin_error
from cuefuse.plugin.problems import Problem, problems_in
from cuefuse.plugin.registry import Registry


def check(layers: list[Layer], registry: Registry, *, fast: bool) -> tuple[Spec, TrackIndex]:
    """The settings, and the tracks that they can read. Raises PipelineError."""
    layers = up_to_date(layers, registry)
    data = merged(layers, registry, fast=fast)
    context: dict[str, Any] = {
        "registry": registry,
        "folder": next((layer.folder for layer in reversed(layers) if layer.folder), None),
        "given": {text for layer in layers if not layer.folder for text in strings_in(layer.document.data)},
    }
    problems: list[Problem] = []
    sections = {"extractors": _plugins("extractors", data, context, problems)}
    # The settings under `fast` include those under `extractors`, whose faults would be listed twice.
    sections["fast"] = {} if problems else _plugins("fast", data, context, problems)
    learners = _plugins("learners", data, context, problems)
    sections["learners"] = {alias: learner for alias, learner in learners.items() if learner}
    track_index = TrackIndex(Providers(registry, sections["extractors"]))
    for alias, learner in sections["learners"].items():
        for gives in learner.provides():
            if track_index.declared(gives.track):
                cause = f"the track {gives.track!r} is provided already. Name it otherwise."
                problems.append(Problem(("learners", alias), cause))
            track_index.learned[gives.track] = gives
    for section, plugins in sections.items():
        for alias, plugin in plugins.items():
            problems += [
                Problem((section, alias), cause) for cause in (unmet_wants(plugin, track_index) if plugin else ())
            ]
    try:
        context["track_index"] = track_index if data.get("table") is None else None
        spec = Spec.model_validate(data | sections, context=context)
    except ValidationError as error:
        problems += problems_in(error, Spec, registry)
    if problems:
        raise PipelineError.listing(problems, layers)
    return spec, track_index


def _plugins(section: str, data: dict[str, Any], context: dict[str, Any], problems: list[Problem]) -> dict[str, Any]:
    """A section's plugins by alias, with None for one that is turned off. What is wrong is added to `problems`."""
    registry, entries, plugins = context["registry"], data.get(section, {}), {}
    if not isinstance(entries, dict):
        problems.append(Problem((section,), "should be a mapping of plugins' names to their settings."))
        return {}
    for alias, settings in entries.items():
        name = alias
        if isinstance(settings, dict):
            name, settings = settings.get("use", alias), {key: value for key, value in settings.items() if key != "use"}
        try:
            chosen = registry.find(str(name), kind="learner" if section == "learners" else "extractor").load()
            plugins[alias] = None if settings is False else chosen.model_validate(settings, context=context)
        except ValidationError as error:
            problems += [Problem((section, alias, *at), cause) for at, cause in problems_in(error, chosen, registry)]
            with suppress(ValidationError):  # with its defaults, so that its tracks are not reported missing too
                plugins[alias] = chosen.model_validate({}, context=context)
        except CuefuseError as error:
            problems.append(Problem((section, alias), str(error)))
        if plugin := plugins.get(alias):
            with as_plugin_error(plugin):
                plugin.wants(), plugin.provides()
    return plugins
