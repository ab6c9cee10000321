"""Holds plugins to their contracts while they run, and says which one broke it."""

import sys
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from traceback import extract_tb

from cuefuse.base.errors import CuefuseError, PluginError, TrackError
from cuefuse.plugin.base import Plugin
from cuefuse.plugin.wants import Gives
from cuefuse.timeline.tracks import Track


@contextmanager
def as_plugin_error(plugin: Plugin | str) -> Iterator[None]:
    """Turn whatever the block raises into an error that names the plugin and the line."""
    try:
        yield
    except Exception as error:
        if isinstance(error, CuefuseError) and not isinstance(error, TrackError):
            raise
        who = plugin if isinstance(plugin, str) else f"{plugin.kind} {plugin.name!r}"
        frames = extract_tb(error.__traceback__)
        module = sys.modules.get(type(plugin).__module__)
        frame = next((f for f in reversed(frames) if f.filename == getattr(module, "__file__", None)), frames[-1])
        raise PluginError(
            f"the {who} failed: {type(error).__name__}: {error} ({Path(frame.filename).name}, line {frame.lineno}). "
            "Fix it or take it out of the pipeline; CUEFUSE_DEBUG=1 shows the traceback."
        ) from error


def checked_tracks(plugin: Plugin, declared: Sequence[Gives], given: object) -> dict[str, Track]:
    """What the plugin returned, each track stamped with its modality."""
    who = f"the {plugin.kind} {plugin.name!r}"
    promised = {gives.track: gives for gives in declared}
    if not isinstance(given, Mapping):
        raise PluginError(f"{who} returned a {type(given).__name__}. It must return {{name: track}}.")
    for name, track in given.items():
        if name not in promised:
            raise PluginError(f"{who} returned the track {name!r}. Declare it in provides().")
        if not isinstance(track, promised[name].kind):
            raise PluginError(
                f"{who} returned a {type(track).__name__} as {name!r}. It must be the "
                f"{promised[name].kind.__name__} that provides() declares."
            )
    return {name: replace(track, modality=promised[name].modality) for name, track in given.items()}
