"""The one hook through which every plugin is registered, built in or not."""

from collections.abc import Iterable
from typing import TYPE_CHECKING

import pluggy

if TYPE_CHECKING:
    from cuefuse.plugin.base import Plugin
    from cuefuse.registry.entry import Entry

hookimpl = pluggy.HookimplMarker("cuefuse")


class Hooks:
    @pluggy.HookspecMarker("cuefuse")
    def cuefuse_plugins(self) -> "Iterable[type[Plugin] | Entry]":
        """The plugins of a package or a file. A module without this hook registers each plugin class that it defines."""
        raise NotImplementedError
