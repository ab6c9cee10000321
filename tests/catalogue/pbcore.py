"""The content model of PBCore 2.1 (pbcore.org), restated as a small XML Schema.

It has the order and the counts of the standard's elements. Of their attributes it allows only some, so it is stricter.
"""

import xmlschema

NAMESPACE = "http://www.pbcore.org/PBCore/PBCoreNamespace.html"
COUNTS = {"": (1, 1), "?": (0, 1), "*": (0, "unbounded"), "+": (1, "unbounded")}
SEQUENCES = {
    "asset": """pbcoreAssetType* pbcoreAssetDate*:date pbcoreIdentifier+:identifier pbcoreTitle+:title
        pbcoreSubject*:subject pbcoreDescription+:description pbcoreGenre* pbcoreCoverage*:coverage
        pbcoreAudienceLevel* pbcoreAudienceRating* pbcorePublisher*:publisher pbcoreInstantiation*:instantiation
        pbcoreAnnotation*:annotation pbcorePart*:part""",
    "coverage": "coverage coverageType?:kind",
    "publisher": "publisher publisherRole*",
    "instantiation": """instantiationIdentifier+:identifier instantiationDate*:date instantiationDimensions*
        instantiationPhysical? instantiationDigital? instantiationStandard? instantiationLocation
        instantiationMediaType? instantiationGenerations* instantiationFileSize? instantiationTimeStart?
        instantiationDuration?""",
}
TEXTS = {
    "text": "",
    "identifier": '<x:attribute name="source" use="required"/>',
    **{kind: f'<x:attribute name="{kind}Type"/>' for kind in ("date", "title", "subject", "description", "annotation")},
}


def _element(entry):
    counted, _, kind = entry.partition(":")
    name = counted.rstrip("?*+")
    least, most = COUNTS[counted[len(name) :]]
    return f'<x:element name="{name}" type="{kind or "text"}" minOccurs="{least}" maxOccurs="{most}"/>'


def schema():
    sequences = "".join(
        f'<x:complexType name="{name}"><x:sequence>{"".join(map(_element, entries.split()))}</x:sequence>'
        "</x:complexType>"
        for name, entries in SEQUENCES.items()
    )
    texts = "".join(
        f'<x:complexType name="{name}"><x:simpleContent><x:extension base="x:string">{attributes}</x:extension>'
        "</x:simpleContent></x:complexType>"
        for name, attributes in TEXTS.items()
    )
    return xmlschema.XMLSchema(f"""
        <x:schema xmlns:x="http://www.w3.org/2001/XMLSchema" xmlns="{NAMESPACE}" targetNamespace="{NAMESPACE}"
                  elementFormDefault="qualified">
          <x:element name="pbcoreDescriptionDocument" type="asset"/>
          <x:complexType name="part"><x:complexContent><x:extension base="asset">
            <x:attribute name="startTime"/><x:attribute name="endTime"/>
          </x:extension></x:complexContent></x:complexType>
          <x:simpleType name="kind"><x:restriction base="x:string">
            <x:enumeration value="Spatial"/><x:enumeration value="Temporal"/>
          </x:restriction></x:simpleType>
          {sequences}{texts}
        </x:schema>""")
