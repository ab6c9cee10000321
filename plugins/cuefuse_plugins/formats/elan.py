"""ELAN's annotation format, EAF."""

import mimetypes
import re
from dataclasses import replace
from pathlib import Path
from xml.etree.ElementTree import Element, SubElement, indent, tostring

from cuefuse import STORY, CuefuseError, Segment, Segments, Writer, headings, times
from cuefuse_plugins.formats.markup import XmlReader
from cuefuse_plugins.formats.tiers import LABEL_TIER, segments_of, tier_names, without_overlaps

_NOT_XML = re.compile("[\0-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")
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
        header = SubElement(document, "HEADER", MEDIA_FILE="", TIME_UNITS="milliseconds")
        if media := segments.meta.get("media"):
            kind = mimetypes.guess_type(Path(media).name)[0] or "unknown"
            SubElement(header, "MEDIA_DESCRIPTOR", MEDIA_URL=Path(media).absolute().as_uri(), MIME_TYPE=kind)
        order, count = SubElement(document, "TIME_ORDER"), 0
        # ELAN has no points: the shortest annotation lasts a millisecond.
        lasting = (replace(s, end=max(s.end, round(s.start, 3) + 0.001)) for s in segments)
        for number, group in enumerate(without_overlaps(lasting), 1):
            title_name, label_name = tier_names(number)
            titles = SubElement(document, "TIER", LINGUISTIC_TYPE_REF="segment", TIER_ID=title_name)
            labels = SubElement(
                document, "TIER", LINGUISTIC_TYPE_REF="label", PARENT_REF=title_name, TIER_ID=label_name
            )
            for segment in group:
                count += 2
                for slot, time in ((count - 1, segment.start), (count, segment.end)):
                    SubElement(order, "TIME_SLOT", TIME_SLOT_ID=f"ts{slot}", TIME_VALUE=str(times.milliseconds(time)))
                slots = {"TIME_SLOT_REF1": f"ts{count - 1}", "TIME_SLOT_REF2": f"ts{count}"}
                _annotate(
                    titles, "ALIGNABLE_ANNOTATION", headings.heading(segment), ANNOTATION_ID=f"a{count - 1}", **slots
                )
                _annotate(
                    labels, "REF_ANNOTATION", segment.label, ANNOTATION_ID=f"a{count}", ANNOTATION_REF=f"a{count - 1}"
                )
        SubElement(header, "PROPERTY", NAME="lastUsedAnnotationId").text = str(count)
        SubElement(document, "LINGUISTIC_TYPE", LINGUISTIC_TYPE_ID="segment", TIME_ALIGNABLE="true")
        SubElement(
            document, "LINGUISTIC_TYPE", LINGUISTIC_TYPE_ID="label", TIME_ALIGNABLE="false", CONSTRAINTS=_ASSOCIATION
        )
        SubElement(document, "CONSTRAINT", STEREOTYPE=_ASSOCIATION, DESCRIPTION="One label for each segment")
        indent(document)
        return f'<?xml version="1.0" encoding="UTF-8"?>\n{tostring(document, encoding="unicode")}\n'


def _segment(annotation: Element, slots: dict[str | None, str], origin: str) -> Segment:
    try:
        start, end = ((int(slots[annotation.get(f"TIME_SLOT_REF{n}")]) + int(origin)) / 1000 for n in (1, 2))
    except (KeyError, ValueError, OverflowError) as error:
        raise CuefuseError(f"the annotation {annotation.get('ANNOTATION_ID')} has no times.") from error
    return Segment(start, end, "", _value(annotation) or STORY)


def _value(annotation: Element) -> str:
    return annotation.findtext("ANNOTATION_VALUE", "").strip()


def _annotate(tier: Element, kind: str, text: str, **attributes: str) -> None:
    annotation = SubElement(SubElement(tier, "ANNOTATION"), kind, attributes)
    SubElement(annotation, "ANNOTATION_VALUE").text = _NOT_XML.sub("", text)
