"""A media file, as the engine reads it. PyAV is imported by the first read, so a cached run never pays for it."""

from collections.abc import Iterator, Sequence
from contextlib import AbstractContextManager, ExitStack
from functools import cached_property
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING

from cuefuse.base.arrays import Floats
from cuefuse.io.media import id3
from cuefuse.plugin.streams import Channel, Frame, Frames, MediaInfo, Sound, SoundBlock, Stream
from cuefuse.timeline.headings import from_headings
from cuefuse.timeline.intervals import union
from cuefuse.timeline.segments import Segment, Segments
from cuefuse.timeline.tracks import Series, Text

if TYPE_CHECKING:
    from cuefuse.io.media.demuxer import Damage, Demuxer
    from cuefuse.io.media.index import PictureIndex
    from cuefuse.io.media.mixing import SoundMix
    from cuefuse.io.media.survey import Survey


class Media:
    """Each read is a pass of its own, so several may run at once. `sound_track` counts from 0."""

    def __init__(
        self, path: str | PathLike[str], *, sound_track: int | None = None, channel: Channel | None = None
    ) -> None:
        self.path = Path(path)
        self.sound_track, self.channel = sound_track, channel

    def probe(self) -> MediaInfo:
        return self._survey.info

    def packets(self) -> Series:
        """A row for each coded picture, as `Packets` describes it."""
        return self.index().series()

    def index(self) -> "PictureIndex":
        return self._survey.pictures

    def mix(self) -> "SoundMix":
        """The tracks and the channel that are heard."""
        return self._survey.mix

    def stream(
        self, wants: Sequence[Stream], *, over: Floats | None = None, at: Floats | None = None, threads: int = 1
    ) -> Iterator[tuple[SoundBlock | Frame, ...]]:
        """One decode for wants that share a selection, with an item for each. `over` is (n, 2), `at` (n,) seconds."""
        from cuefuse.io.media.pictures import PictureDecode
        from cuefuse.io.media.sound import mixed, sound_blocks

        spans = None if over is None else union(over[:, 0], over[:, 1])
        if isinstance(wants[0], Sound):
            with ExitStack() as stack:
                sources = [stack.enter_context(self.open(track)) for track in self.mix().tracks]
                for block in mixed(
                    sound_blocks(source, wants[0].rate, spans, self.mix().channel) for source in sources
                ):
                    yield (block,) * len(wants)
        elif self.probe().has_picture:
            views, index = [want for want in wants if isinstance(want, Frames)], self.index()
            yield from PictureDecode(self.open, index, views).frames(index.select(views[0], spans, at), threads)

    def captions(self) -> Text:
        """The captions inside the file, with no rows if it has none."""
        return self._survey.captions

    def chapters(self) -> Segments:
        """The chapters inside the file, as it states them."""
        with self.open() as source:
            # ID3 counts from the first sample that is heard, not from the encoder's delay before it.
            origin = 0.0 if source.container.format.name == "mp3" else max(source.origin, 0.0)
            segments = []
            with self.path.open("rb") as file:
                unlisted = id3.unlisted_chapters((head := file.read(10)) + file.read(id3.tag_size(head)))
            for chapter in source.container.chapters():
                if len(unlisted) > chapter["id"] >= 0 and unlisted[chapter["id"]]:
                    continue
                tick = float(chapter["time_base"] or 0)
                start, end = (max(stamp * tick - origin, 0.0) for stamp in (chapter["start"], chapter["end"]))
                title = next((text for key, text in chapter["metadata"].items() if key.lower() == "title"), "")
                title = title.encode(errors="surrogateescape").decode(errors="replace")
                segments.append(Segment(round(start, 6), round(max(start, end), 6), label="", title=title))
        return Segments(from_headings(segments))

    def open(self, sound_track: int | None = None) -> AbstractContextManager["Demuxer"]:
        """The file, opened for one pass over its packets."""
        from cuefuse.io.media.demuxer import open_demuxer

        track = self.sound_track if sound_track is None else sound_track
        return open_demuxer(self.path, sound_track=track, damage=self._damage)

    @cached_property
    def _damage(self) -> "Damage":
        from cuefuse.io.media.demuxer import Damage

        return Damage(self.path)

    @cached_property
    def _survey(self) -> "Survey":
        from cuefuse.io.media.survey import survey

        with self.open() as source:
            return survey(source, self.sound_track, self.channel)
