"""NIST's Rich Transcription Time Marked files, which diarization tools read and score."""

from cuefuse import LineError, Reader, Segment, Segments, Writer, times

NOTHING = "<NA>"
_OTHER_RECORDS = {"SPKR-INFO", "SEGMENT", "LEXEME", "NON-LEX", "NON-SPEECH", "NOSCORE", "NO_RT_METADATA"}
_OTHER_RECORDS |= {"FILLER", "EDIT", "IP", "SU", "CB", "A/P"}


class RttmReader(Reader):
    """The SPEAKER lines of an RTTM file, each labelled with its speaker."""

    name = "rttm"
    suffixes = (".rttm",)

    def labels(self, text: str) -> Segments:
        segments, recording = [], None
        for number, line in enumerate(text.split("\n"), 1):
            if not (fields := line.split()) or fields[0].startswith(";") or fields[0] in _OTHER_RECORDS:
                continue
            is_whole = fields[0] == "SPEAKER" and len(fields) >= 8
            onset, duration = map(times.typed_seconds, fields[3:5]) if is_whole else (None, None)
            if onset is None or duration is None:
                raise LineError(number, "a line must be SPEAKER FILE CHANNEL ONSET DURATION <NA> <NA> NAME <NA> <NA>.")
            if recording not in (None, fields[1]):
                raise LineError(number, f"{fields[1]!r} follows {recording!r}. Keep one recording in each file.")
            recording = fields[1]
            segments.append(Segment(onset, round(onset + duration, 9), fields[7], line=number))
        return Segments(segments, meta={"recording": recording} if recording else {})


class RttmWriter(Writer):
    """RTTM, with each label as the speaker. It holds no titles."""

    name = "rttm"
    suffix = ".rttm"

    def segments(self, segments: Segments) -> str:
        recording = _one_field(str(segments.meta.get("recording") or "recording"))
        lines = []
        for segment in segments:
            duration = (times.milliseconds(segment.end) - times.milliseconds(segment.start)) / 1000
            span = f"{times.seconds_text(segment.start)} {times.seconds_text(duration)}"
            name = _one_field(segment.label)
            lines.append(f"SPEAKER {recording} 1 {span} {NOTHING} {NOTHING} {name} {NOTHING} {NOTHING}\n")
        return "".join(lines)


def _one_field(text: str) -> str:
    return "_".join(text.split()) or NOTHING
