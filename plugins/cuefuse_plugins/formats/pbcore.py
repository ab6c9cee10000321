"""PBCore 2.1, the metadata standard of public broadcasting's archives."""

import re
from xml.etree.ElementTree import Element, SubElement, indent, tostring

from pydantic import Field

from cuefuse import STORY, Segments, Story, Writer, times
from cuefuse_plugins.formats import records

NAMESPACE = "http://www.pbcore.org/PBCore/PBCoreNamespace.html"
_NOT_XML = re.compile("[\0-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")


class PBCoreWriter(Writer):
    """A PBCore 2.1 description document, with a part for each story."""

    name = "pbcore"
    suffix = ".pbcore.xml"
    source: str = Field("cuefuse", min_length=1, description="Who gave the identifiers, such as your archive.")
    transcript: bool = Field(True, description="Give each part its transcript, as a description.")

    def segments(self, segments: Segments) -> str:
        # The schema fixes the order of the elements.
        document, id = Element("pbcoreDescriptionDocument", xmlns=NAMESPACE), records.recording_id(segments)
        channel, programme, aired = segments.broadcast
        if aired:
            _add(document, "pbcoreAssetDate", aired.isoformat(), dateType="Broadcast")
        _add(document, "pbcoreIdentifier", id, source=self.source)
        if programme:
            _add(document, "pbcoreTitle", programme, titleType="Series")
        _add(document, "pbcoreTitle", records.recording_title(segments), titleType="Program")
        rundown = "; ".join(map(records.title_of, segments.stories))
        _add(document, "pbcoreDescription", rundown, descriptionType="Rundown")
        if channel:
            publisher = _add(document, "pbcorePublisher")
            _add(publisher, "publisher", channel)
            _add(publisher, "publisherRole", "Broadcaster")
        self._add_instantiation(document, segments)
        for story in segments.stories:
            self._add_part(document, story, id)
        indent(document)
        return '<?xml version="1.0" encoding="UTF-8"?>\n' + _NOT_XML.sub("", tostring(document, "unicode")) + "\n"

    def _add_instantiation(self, document: Element, segments: Segments) -> None:
        if media := records.media_of(segments):
            copy = _add(document, "pbcoreInstantiation")
            _add(copy, "instantiationIdentifier", media.name, source="File Name")
            _add(copy, "instantiationDigital", records.media_type(media))
            _add(copy, "instantiationLocation", str(media))
            _add(copy, "instantiationMediaType", "Moving Image" if records.has_picture(segments) else "Sound")
            _add(copy, "instantiationDuration", times.timestamp(records.length_of(segments)))

    def _add_part(self, document: Element, story: Story, id: str) -> None:
        span = {"startTime": times.timestamp(story.start), "endTime": times.timestamp(story.end)}
        part = _add(document, "pbcorePart", **span)
        _add(part, "pbcoreAssetType", "Segment" if story.label == STORY else story.label.capitalize())
        _add(part, "pbcoreIdentifier", f"{id}#{story.number + 1}", source=self.source)
        _add(part, "pbcoreTitle", records.title_of(story), titleType="Segment")
        for kind, subjects in {
            "Topic": story.terms,
            "Person": story.people,
            "Organization": story.organisations,
        }.items():
            for subject in subjects:
                _add(part, "pbcoreSubject", subject, subjectType=kind)
        _add(part, "pbcoreDescription", story.summary, descriptionType="Summary")
        if self.transcript and (said := "\n".join(map(records.spoken, records.paragraphs(story.transcript)))):
            _add(part, "pbcoreDescription", said, descriptionType="Transcript")
        for place in story.places:
            coverage = _add(part, "pbcoreCoverage")
            _add(coverage, "coverage", place)
            _add(coverage, "coverageType", "Spatial")
        if frame := story.key_frame:
            _add(part, "pbcoreAnnotation", times.timestamp(frame.time), annotationType="Key Frame")
        _add(part, "pbcoreAnnotation", "yes" if story.checked else "no", annotationType="Checked by a Person")


def _add(parent: Element, tag: str, text: str = "", **attributes: str) -> Element:
    element = SubElement(parent, tag, attributes)
    element.text = text
    return element
