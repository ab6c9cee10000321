import json
import shutil

import pytest
from defusedxml.ElementTree import fromstring
from iiif_prezi3 import Manifest
from markdown_it import MarkdownIt
from mmif import AnnotationTypes, DocumentTypes, Mmif

import cuefuse
from cuefuse import COMMERCIAL, Segment, Segments, render
from tests.catalogue import pbcore

BARE = Segments([Segment(0, 5, title="\x01<script>&\n# 新闻"), Segment(5, 5, COMMERCIAL)], meta={"recording": "a b/ü"})


def blocks(markdown):
    tokens = MarkdownIt().parse(markdown)
    assert all(child.type == "text" or "strong" in child.type for token in tokens for child in token.children or ())
    return ["".join(child.content for child in token.children) for token in tokens if token.children]


def test_show_notes(records):
    notes = blocks(render(records, "md"))
    assert notes[:3] == ["Evening News, 2016-01-31", "WXYZ, 2016-01-31 18:30", "0:00 Tariffs *hurt* <b>"]
    assert notes[3:] == [records.stories[0].summary, "0:04 Snow", records.stories[1].summary]
    assert blocks(render(records, "md", transcript=True))[-1] == (
        "Ann: Heavy snow has closed the mountain roads. The heavy snow will last until <Monday> & beyond."
    )
    assert blocks(render(BARE, "md"))[1].endswith("<script>& # 新闻")


def test_pbcore_has_a_part_for_each_story(records):
    schema, text = pbcore.schema(), render(records, "pbcore", source="Our archive")
    for each in (text, render(BARE, "pbcore"), render(Segments(), "pbcore")):
        schema.validate(fromstring(each))
    assert not schema.is_valid(fromstring(text.replace("pbcoreSubject", "pbcoreGenre")))
    first, second = fromstring(text).findall("{*}pbcorePart")
    assert second.attrib == {"startTime": "00:00:04.000", "endTime": "00:00:08.000"}
    assert first.findtext("{*}pbcoreTitle") == "Tariffs *hurt* <b>"
    assert first.findtext("{*}pbcoreSubject[@subjectType='Person']") == "Angela Merkel"
    assert "Bob: Merkel told" in first.findtext("{*}pbcoreDescription[@descriptionType='Transcript']")


def test_the_iiif_library_validates_the_manifest(records):
    text = render(records, "iiif", base="https://example.org/iiif", media="https://example.org/media/")
    for document in map(json.loads, (text, render(BARE, "iiif"))):
        Manifest(**document)
    with pytest.raises(ValueError, match="Manifest"):
        Manifest(**json.loads(text.replace('"type": "Range"', '"type": "Chapter"')))
    manifest = Manifest(**json.loads(text))
    canvas, body = manifest.items[0], manifest.items[0].items[0].items[0].body
    assert (body.type, str(body.id)) == ("Video", "https://example.org/media/WXYZ_20160131_183000_Evening_News.mp4")
    assert (canvas.duration, canvas.width, canvas.height) == (8, 160, 96)
    ranges = json.loads(text)["structures"]
    assert [part["items"][0]["id"] for part in ranges] == [f"{canvas.id}#t=0.000,4.000", f"{canvas.id}#t=4.000,8.000"]
    assert {"label": {"en": ["People"]}, "value": {"none": ["Angela Merkel"]}} in ranges[0]["metadata"]


def test_the_mmif_library_validates_and_reads_it(evening, records):
    Mmif(render(BARE, "mmif"), validate=True)
    document = Mmif(render(records, "mmif"), validate=True)
    assert document.get_document_location(DocumentTypes.VideoDocument, path_only=True) == str(evening.media)
    first, second = document.get_view_contains(AnnotationTypes.TimeFrame).get_annotations(AnnotationTypes.TimeFrame)
    assert (document.get_start(second), document.get_end(second)) == (4000, 8000)
    assert (first.get_property("people"), first.get_property("checked")) == (["Angela Merkel"], True)
    assert [text.text_value[:18] for text in first.get_all_aligned() if text.is_document()] == ["Ann: Angela Merkel"]
    assert document[second.get_property("representatives")[0]].get_property("timePoint") > 6000


@pytest.mark.parametrize("format", ["json", "md", "pbcore", "iiif", "mmif"])
def test_no_later_run_takes_a_record_for_a_recording(evening, records, tmp_path, format):
    shutil.copy(evening.transcript, tmp_path / "talk.vtt")
    suffix = cuefuse.Registry.installed().find(format, kind="writer").load().suffix
    cuefuse.write(records, tmp_path / f"other{suffix}")
    assert [recording.id for recording in cuefuse.Dataset(tmp_path)] == ["talk"]
