"""ELAN's annotation format, EAF."""

from dataclasses import replace
from xml.etree.ElementTree import Element

from cuefuse import STORY, CuefuseError, Segment, Segments, Writer, headings, times
from cuefuse_plugins.formats import records
from cuefuse_plugins.formats.markup import XmlReader, add, xml_text
from cuefuse_plugins.formats.tiers import LABEL_TIER, segments_of, tier_names, without_overlaps

_DOCUMENT = {
    "AUTHOR": "",
    "DATE": "1970-01-01T00:00:00Z",  # required, and fixed so that the same segments give the same file
    "FORMAT": "3.0",
    "VERSION": "3.0",
    "xmlns:xsi": "http://www.w3.org/2001/XMLSchema-instance",
    "xsi:noNamespaceSchemaLocation": "http://www.mpi.nl/tools/elan/EAFv3.0.xsd",
}
_ASSOCIATION = "Symbolic_Association"


class ElanReader(XmlReader):
    """The independent tiers of an ELAN file. Tiers that subdivide or gloss another are left out."""

    name = "elan"
    suffixes = (".eaf",)
    roots = ("ANNOTATION_DOCUMENT",)

    def labels(self, text: str) -> Segments:
        document = self.document(text)
        # Annotations count from this point in the first media file.
        origin = next((media.get("TIME_ORIGIN", "0") for media in document.iter("MEDIA_DESCRIPTOR")), "0")
        slots = {slot.get("TIME_SLOT_ID"): slot.get("TIME_VALUE", "") for slot in document.iter("TIME_SLOT")}
        aligned: dict[str | None, Segment] = {}
        tiers = []
        for tier in document.findall("TIER"):
            if "PARENT_REF" not in tier.attrib:
                found = {a.get("ANNOTATION_ID"): _segment(a, slots, origin) for a in tier.iter("ALIGNABLE_ANNOTATION")}
                tiers.append((tier.get("TIER_ID", ""), list(found.values())))
                aligned |= found
        for tier in document.findall("TIER"):
            if "PARENT_REF" in tier.attrib and (name := tier.get("TIER_ID", "")).startswith(LABEL_TIER):
                pairs = ((aligned.get(a.get("ANNOTATION_REF")), a) for a in tier.iter("REF_ANNOTATION"))
                tiers.append((name, [replace(parent, title=_value(a)) for parent, a in pairs if parent]))
        return segments_of(tiers)


class ElanWriter(Writer):
    """An ELAN file, linked to the media, with a tier of titles and their labels beneath."""

    name = "elan"
    suffix = ".eaf"

    def segments(self, segments: Segments) -> str:
        document = Element("ANNOTATION_DOCUMENT", _DOCUMENT)
        header = add(document, "HEADER", MEDIA_FILE="", TIME_UNITS="milliseconds")
        if media := records.media_of(segments):
            add(header, "MEDIA_DESCRIPTOR", MEDIA_URL=media.as_uri(), MIME_TYPE=records.media_type(media))
        order = add(document, "TIME_ORDER")
        # ELAN has no points: the shortest annotation lasts a millisecond.
        lasting = (replace(s, end=max(s.end, round(s.start, 3) + 0.001)) for s in segments)
        for number, group in enumerate(without_overlaps(lasting), 1):
            title_name, label_name = tier_names(number)
            titles = add(document, "TIER", LINGUISTIC_TYPE_REF="segment", TIER_ID=title_name)
            labels = add(document, "TIER", LINGUISTIC_TYPE_REF="label", PARENT_REF=title_name, TIER_ID=label_name)
            for segment in group:
                first, second = len(order) + 1, len(order) + 2  # the numbers of its two times and its two annotations
                for slot, time in ((first, segment.start), (second, segment.end)):
                    add(order, "TIME_SLOT", TIME_SLOT_ID=f"ts{slot}", TIME_VALUE=str(times.milliseconds(time)))
                slots = {"TIME_SLOT_REF1": f"ts{first}", "TIME_SLOT_REF2": f"ts{second}"}
                _annotate(titles, "ALIGNABLE_ANNOTATION", f"a{first}", headings.heading(segment), **slots)
                _annotate(labels, "REF_ANNOTATION", f"a{second}", segment.label, ANNOTATION_REF=f"a{first}")
        add(header, "PROPERTY", str(len(order)), NAME="lastUsedAnnotationId")
        add(document, "LINGUISTIC_TYPE", LINGUISTIC_TYPE_ID="segment", TIME_ALIGNABLE="true")
        add(document, "LINGUISTIC_TYPE", LINGUISTIC_TYPE_ID="label", TIME_ALIGNABLE="false", CONSTRAINTS=_ASSOCIATION)
        add(document, "CONSTRAINT", STEREOTYPE=_ASSOCIATION, DESCRIPTION="One label for each segment")
        return xml_text(document)


def _segment(annotation: Element, slots: dict[str | None, str], origin: str) -> Segment:
    try:
        start, end = ((int(slots[annotation.get(f"TIME_SLOT_REF{n}")]) + int(origin)) / 1000 for n in (1, 2))
    except (KeyError, ValueError, OverflowError) as error:
        raise CuefuseError(f"the annotation {annotation.get('ANNOTATION_ID')} has no times.") from error
    return Segment(start, end, "", _value(annotation) or STORY)


def _value(annotation: Element) -> str:
    return annotation.findtext("ANNOTATION_VALUE", "").strip()


def _annotate(tier: Element, kind: str, id: str, text: str, **attributes: str) -> None:
    add(add(add(tier, "ANNOTATION"), kind, ANNOTATION_ID=id, **attributes), "ANNOTATION_VALUE", text)
