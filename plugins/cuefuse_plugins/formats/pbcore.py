"""PBCore 2.1, the metadata standard of public broadcasting's archives."""

from xml.etree.ElementTree import Element

from pydantic import Field

from cuefuse import STORY, Segments, Story, Writer, times
from cuefuse_plugins.formats import records
from cuefuse_plugins.formats.markup import add, xml_text

NAMESPACE = "http://www.pbcore.org/PBCore/PBCoreNamespace.html"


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
            add(document, "pbcoreAssetDate", aired.isoformat(), dateType="Broadcast")
        add(document, "pbcoreIdentifier", id, source=self.source)
        if programme:
            add(document, "pbcoreTitle", programme, titleType="Series")
        add(document, "pbcoreTitle", records.recording_title(segments), titleType="Program")
        rundown = "; ".join(map(records.title_of, segments.stories))
        add(document, "pbcoreDescription", rundown, descriptionType="Rundown")
        if channel:
            publisher = add(document, "pbcorePublisher")
            add(publisher, "publisher", channel)
            add(publisher, "publisherRole", "Broadcaster")
        self._add_instantiation(document, segments)
        for story in segments.stories:
            self._add_part(document, story, id)
        return xml_text(document)

    def _add_instantiation(self, document: Element, segments: Segments) -> None:
        if media := records.media_of(segments):
            copy = add(document, "pbcoreInstantiation")
            add(copy, "instantiationIdentifier", media.name, source="File Name")
            add(copy, "instantiationDigital", records.media_type(media))
            add(copy, "instantiationLocation", str(media))
            add(copy, "instantiationMediaType", "Moving Image" if records.has_picture(segments) else "Sound")
            add(copy, "instantiationDuration", times.timestamp(records.length_of(segments)))

    def _add_part(self, document: Element, story: Story, id: str) -> None:
        span = {"startTime": times.timestamp(story.start), "endTime": times.timestamp(story.end)}
        part = add(document, "pbcorePart", **span)
        add(part, "pbcoreAssetType", "Segment" if story.label == STORY else story.label.capitalize())
        add(part, "pbcoreIdentifier", f"{id}#{story.number + 1}", source=self.source)
        add(part, "pbcoreTitle", records.title_of(story), titleType="Segment")
        subjects = {"Topic": story.terms, "Person": story.people, "Organization": story.organisations}
        for kind, names in subjects.items():
            for name in names:
                add(part, "pbcoreSubject", name, subjectType=kind)
        add(part, "pbcoreDescription", story.summary, descriptionType="Summary")
        if self.transcript and (said := records.transcript_text(story)):
            add(part, "pbcoreDescription", said, descriptionType="Transcript")
        for place in story.places:
            coverage = add(part, "pbcoreCoverage")
            add(coverage, "coverage", place)
            add(coverage, "coverageType", "Spatial")
        if frame := story.key_frame:
            add(part, "pbcoreAnnotation", times.timestamp(frame.time), annotationType="Key Frame")
        add(part, "pbcoreAnnotation", "yes" if story.checked else "no", annotationType="Checked by a Person")
