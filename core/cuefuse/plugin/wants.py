"""What plugins declare that they give and want, so that the engine can check and plan before it decodes."""

from dataclasses import dataclass, field
from typing import Annotated

from pydantic import StringConstraints

from cuefuse.timeline.tracks import Track

TrackName = Annotated[str, StringConstraints(pattern=r"^\w[\w-]{0,63}$")]
"""The type of a setting that names a track."""


@dataclass(frozen=True)
class Says:
    """What a reason says where a value is high or an event happens (`yes`), and where not (`no`).

    It is `of` one column of a series, of a measure such as "starts", or of a change ("rise", "fall"). Left empty, it
    is of any column, whose name takes the place of `{column}`.
    """

    yes: str
    no: str
    of: str = ""


@dataclass(frozen=True)
class Gives:
    """A track that a plugin provides. The modality is "sound", "picture", "words" or a name of the plugin's own.

    `noun` is what sentences call one row ("a significant pause") or, for a series, its value ("the loudness").
    The reasons for an answer are worded from it, unless `says` has better words.
    """

    track: str
    kind: type[Track]
    modality: str
    noun: str = ""
    says: tuple[Says, ...] = ()


@dataclass(frozen=True)
class Want:
    """When a want cannot be met the plugin is skipped and its tracks are absent, unless the want is optional."""

    optional: bool = field(default=False, kw_only=True)


@dataclass(frozen=True)
class Needs(Want):
    """Another track, of this kind."""

    track: str
    kind: type[Track] = Track


@dataclass(frozen=True)
class Transcript(Want):
    """The transcript file beside the recording, as its reader gives it."""


@dataclass(frozen=True)
class Sidecar(Want):
    """The file beside the recording that has this suffix after its stem, such as ".energy.csv"."""

    suffix: str


@dataclass(frozen=True)
class Package(Want):
    """An installed distribution, such as one that an extra brings. Tracks are keyed on its version."""

    name: str


@dataclass(frozen=True)
class Chat(Want):
    """A language model to ask. It is met only in a run for which the user has named one."""
