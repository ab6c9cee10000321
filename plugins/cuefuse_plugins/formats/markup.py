"""Reads XML from anyone (no entities, nothing fetched, and a limit on its size), and writes it."""

import re
from typing import ClassVar
from xml.etree.ElementTree import Element, ParseError, SubElement, indent, tostring

from defusedxml import DefusedXmlException
from defusedxml.ElementTree import fromstring

from cuefuse import Content, CuefuseError, LineError, Reader

MAX_TAGS = 2_000_000

_DECLARED = re.compile(rb"\s*<\?xml[^>]{0,100}encoding=[\"'](?!(?i:utf-?16))([\w.:-]{1,40})")
_ROOT = re.compile(
    r"\s*+(?:<\?.*?\?>\s*+|<!--.*?-->\s*+|<!DOCTYPE[^>\[]*+(?:\[.*?\])?>\s*+)*+<(?:\w+:)?(\w+)", re.DOTALL
)
_NOT_XML = re.compile("[\0-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")


class XmlReader(Reader):
    """A format that is known by its outermost element."""

    roots: ClassVar[tuple[str, ...]]

    def decode(self, data: bytes, encoding: str | None) -> str:
        declared = _DECLARED.match(data)
        return super().decode(data, encoding or (declared[1].decode() if declared else None))

    def content(self, text: str) -> Content | None:
        root = _ROOT.match(text[:20_000])
        return super().content(text) if root and root[1] in self.roots else None

    def document(self, text: str) -> Element:
        document = parsed(text)
        if local_name(document.tag) not in self.roots:
            raise CuefuseError(f"not in the {self.name} format: there is no element {self.roots[0]}.")
        return document


def parsed(text: str) -> Element:
    if text.count("<") > MAX_TAGS:
        raise CuefuseError(f"it holds more than the limit of {MAX_TAGS:,} XML tags.")
    if re.search(r"<!ATTLIST", text):  # a default value is copied into every element
        raise CuefuseError("it declares XML attributes, which are not read.")
    try:
        document: Element = fromstring(text.lstrip())
    except DefusedXmlException as error:
        raise CuefuseError("it declares XML entities, which are not read.") from error
    except ParseError as error:
        raise LineError(error.position[0], "not well-formed XML.") from error
    return document


def local_name(name: str) -> str:
    """Without its namespace."""
    return name.rpartition("}")[2]


def add(parent: Element, tag: str, text: str = "", **attributes: str) -> Element:
    element = SubElement(parent, tag, attributes)
    element.text = text
    return element


def xml_text(document: Element) -> str:
    indent(document)
    return f'<?xml version="1.0" encoding="UTF-8"?>\n{_NOT_XML.sub("", tostring(document, "unicode"))}\n'
