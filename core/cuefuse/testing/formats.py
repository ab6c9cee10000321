"""The contracts of readers and writers."""

from contextlib import suppress
from pathlib import Path

from cuefuse.base.errors import CuefuseError
from cuefuse.io.exchange.names import is_labels_name
from cuefuse.plugin.formats import Reader, Writer
from cuefuse.testing.expecting import expect
from cuefuse.timeline.segments import COMMERCIAL, STORY, Segment, Segments

NONSENSE = ("", "\n", "{", "[]", "<a", "1,2\n3", "--> 9", "\0", "start,end\nsoon,later")
SEGMENTS = Segments(
    [
        Segment(0.0, 61.5, STORY, 'A "quoted" <b>title</b>, with a \\', 1.0),
        Segment(61.5, 90.0, COMMERCIAL),
        Segment(90.0, 3725.25, STORY, "=新闻\nin two lines", 0.5),
    ],
    meta={"duration": 3725.25, "recording": "talk"},
)


def check_reader(reader: Reader) -> None:
    suffixes = getattr(reader, "suffixes", ())
    expect(suffixes and all(s.startswith(".") and s == s.lower() for s in suffixes), 'give suffixes, such as (".txt",)')
    for text in NONSENSE:
        expect(
            reader.content(text) in ("labels", "transcript", None), 'content must give "labels", "transcript" or None'
        )
        for read in (reader.labels, reader.transcript):
            try:
                with suppress(CuefuseError):
                    read(text)
            except Exception as error:
                expect(False, f"for {text!r} it raised {error!r}, where bad input must raise CuefuseError")


def check_writer(writer: Writer) -> None:
    suffix = getattr(writer, "suffix", "")
    expect(suffix.startswith(".") and not is_labels_name(Path(f"talk{suffix}")), "give a suffix that is not for labels")
    text = writer.segments(SEGMENTS)
    expect(isinstance(text, str) and text, "segments must give the text of the file")
