"""The hooks through which every plugin and preset is registered, built in or not."""

from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING

import pluggy

if TYPE_CHECKING:
    from cuefuse.plugin.base import Plugin
    from cuefuse.plugin.entry import Entry

hookimpl = pluggy.HookimplMarker("cuefuse")
specification = pluggy.HookspecMarker("cuefuse")


class Hooks:
    @specification
    def cuefuse_plugins(self) -> "Iterable[type[Plugin] | Entry]":
        """The plugins of a package or a file. A module without this hook registers the classes that it defines."""
        raise NotImplementedError

    @specification
    def cuefuse_presets(self) -> Path | None:
        """A folder of presets: NAME.yaml, with NAME.cuefuse beside it where it comes fitted."""
