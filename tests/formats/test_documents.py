"""Transcripts and labels as text for people, and inside the files of Word and Excel."""

import io
import math
import zipfile

import pytest

from cuefuse import CuefuseError, read_labels, read_sheet, read_transcript

TURNS = [(0, "Ana Reed", "We meet at 10:30 today."), (4, "Speaker 2", "Is it wet?"), (62, "Ana Reed", "It is.")]
CHAPTERS = [(0, 32, "story", "Welcome"), (32, 95, "story", "Tomatoes"), (95, math.inf, "story", "Compost heaps")]


def turns(layout):
    times = ({"m": f"{s // 60}:{s % 60:02}", "h": f"00:{s // 60:02}:{s % 60:02}"} for s, _, _ in TURNS)
    return "\n".join(layout.format(name=name, text=text, **t) for t, (_, name, text) in zip(times, TURNS, strict=True))


def zipped(members):
    out = io.BytesIO()
    with zipfile.ZipFile(out, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return out.getvalue()


def docx(text):
    runs = ("</w:t><w:br/><w:t>".join(paragraph.split("\n")) for paragraph in text.split("\n\n"))
    body = "".join(f"<w:p><w:r><w:t>{run}</w:t></w:r></w:p>" for run in runs)
    return zipped({"word/document.xml": f'<w:document xmlns:w="urn:w"><w:body>{body}</w:body></w:document>'})


def xlsx(*sheets, number_format=21):
    """Each sheet is its cells by name. A float is a time, in days."""

    def cell(name, value):
        inside = f't="inlineStr"><is><t>{value}</t></is>' if isinstance(value, str) else f"><v>{value}</v>"
        return f'<row r="{name.lstrip("ABCDFX")}"><c r="{name}" s="{int(isinstance(value, float))}" {inside}</c></row>'

    numbers = range(len(sheets))
    kind = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"
    names = "".join(f'<sheet name="S{n}" sheetId="{n + 1}" r:id="r{n}"/>' for n in numbers)
    links = "".join(f'<Relationship Id="r{n}" Type="{kind}/worksheet" Target="worksheets/{n}.xml"/>' for n in numbers)
    main = f'<Relationship Id="w" Type="{kind}/officeDocument" Target="xl/workbook.xml"/>'
    members = {
        "_rels/.rels": f"<Relationships>{main}</Relationships>",
        "xl/workbook.xml": f'<workbook xmlns:r="{kind}"><sheets>{names}</sheets></workbook>',
        "xl/_rels/workbook.xml.rels": f"<Relationships>{links}</Relationships>",
        "xl/styles.xml": f'<styleSheet><cellXfs><xf/><xf numFmtId="{number_format}"/></cellXfs></styleSheet>',
    }
    for n, cells in enumerate(sheets):
        rows = "".join(cell(*item) for item in cells.items())
        members[f"xl/worksheets/{n}.xml"] = f"<worksheet><sheetData>{rows}</sheetData></worksheet>"
    return zipped(members)


@pytest.mark.parametrize(
    ("name", "content"),
    [
        (
            "otter.txt",
            "Weekly\nWed, Mar 04, 2026 3:00PM • 1:15\n\n" + turns("{name}  {m}  \n{text}\n") + "\nTranscribed by X",
        ),
        ("rev.txt", turns("{name} ({m}):\n{text}\n")),
        ("rev_ai.txt", turns("{name}    {h}    {text}")),
        ("rev.md", turns("**{name}** ([{m}](https://example.org/?t=1)): {text}")),
        ("descript.txt", turns("[{h}] {name}: {text}\n")),
        ("after.txt", turns("{name}: [{h}] {text}")),
        ("word.txt", turns("{h} {name}\n{text}")),
        ("above.txt", turns("{name}\n{m}\n{text}\n")),
        ("meet.txt", turns("{h}\n\n{name}: {text}\n")),
        ("premiere.txt", turns("{h}:00 - {h}:20\n{name}\n{text}\n")),
        ("teams_old.docx", docx(turns("{h}.0 --> {h}.900\n{name}\n{text}\n"))),
        (
            "teams.docx",
            docx("March 4, 2026, 15:00\n\n" + turns("{name}   {m}\n{text}\n") + "\nAna stopped transcription"),
        ),
        ("a.html", turns("<cite>{name}:</cite>\n<time>{m}</time>\n<p><i>{text}</i></p>")),
        ("whisper.log", "Detected language: English\n" + turns("[{h}.000\xa0--> {h}.500]  {name}: {text}") + "\ndone"),
    ],
    ids=lambda value: value if len(value) < 20 else "",
)
def test_timed_turns_in_any_layout(rows, name, content):
    assert [(start, who, text) for start, _, text, who in rows(name, content)] == TURNS


def test_speech_without_names_or_punctuation_is_known_by_its_pace(rows):
    found = rows(
        "a.txt", "".join(f"0:{3 * n:02}\nand so we went on down the road [0:{3 * n + 2:02}] again\n" for n in range(6))
    )
    assert [row[:3] for row in found[:2]] == [(0, 2, "and so we went on down the road"), (2, 3, "again")]


@pytest.mark.parametrize(
    "notes",
    [
        "(00:00)\n\nWelcome\n\n(00:32)\n\nTomatoes\n\n(01:35)\n\nCompost heaps\n\nThanks for listening.",
        "Welcome\n0:00\nTomatoes\n0:32\nCompost heaps\n1:35\n",
        "Chapters: (0:00) Welcome (0:32) Tomatoes (1:35) Compost heaps",
        "0:00 - Welcome, 0:32 - Tomatoes, 1:35 - Compost heaps",
        "Welcome (0:00), Tomatoes (0:32), Compost heaps (1:35).",
        "00:00:00.000 Welcome\n00:00:32.000 Tomatoes <https://example.org/1>\n1:35 [Compost heaps](https://example.org)",
        "00：00 Welcome\n（００：３２）Tomatoes\n【01:35】Compost heaps",
        "0:00 Welcome\nWe say hello.\n\n0:32 Tomatoes\nThey need sun.\n\n1:35 Compost heaps\nTurn them.",
    ],
)
def test_show_notes_in_any_layout(labels, notes):
    assert labels("a.txt", notes) == CHAPTERS == labels("a.docx", docx(notes.replace("<", "&lt;")))


def test_times_in_the_middle_of_lines_and_inside_titles(labels):
    assert [row[::3] for row in labels("a.txt", "Part 1 - 0:00 - Hi\nPart 2 (0:32) Bye")] == [
        *[(0, "Part 1 - Hi"), (32, "Part 2 - Bye")]
    ]
    assert [row[3] for row in labels("a.txt", "0:00 John 3:16 read\n5:00 Luke 6:20")] == ["John 3:16 read", "Luke 6:20"]


@pytest.mark.parametrize(
    ("number_format", "times"),
    [(21, ["0:00", 32 / 86400, 95 / 86400]), (20, [0.0, 32 / 1440, 95 / 1440]), (21, [0, 32, 95])],
    ids=["times", "typed as 1:35", "numbers"],
)
def test_labels_from_excel(labels, number_format, times):
    cells = {"B2": "Start", "C2": "Title"}
    for row, (time, chapter) in enumerate(zip(times, CHAPTERS, strict=True), 3):
        cells |= {f"B{row}": time, f"C{row}": chapter[3]}
    assert labels("a.xlsx", xlsx({"A1": "Notes"}, cells | {"B6": "Total"}, number_format=number_format)) == CHAPTERS


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.docx", lambda: zipped({"word/document.xml": b" " * (2**26 + 1)}), "more than the limit of 64 MB"),
        ("a.docx", lambda: zipped({"word/document.xml": '<!DOCTYPE a [<!ENTITY b "c">]><a>&b;</a>'}), "entities"),
        ("a.docx", lambda: docx("No times here."), "no line has a time"),
        ("a.docx", lambda: b"\xd0\xcf\x11\xe0", "password"),
        ("a.docx", lambda: docx("a")[:-30], "damaged"),
        ("a.xlsx", lambda: xlsx({"A1": "start", "XFD1048576": 1}), "limit"),
        ("a.xlsx", lambda: docx("a"), "not an Excel workbook"),
        ("a.ttml", lambda: "<tt>" + "<a/>" * 2_000_000, "limit of 2,000,000"),
        ("a.ttml", lambda: f"<tt><body>{'<div>' * 5000}{'</div>' * 5000}</body></tt>", "damaged"),
        ("a.txt", lambda: "Plain words.", "holds no times"),
        ("a.txt", lambda: "0:00 Intro\n5:00 End", "holds labels"),
    ],
)
def test_a_refusal_names_the_cause(saved, name, content, cause):
    with pytest.raises(CuefuseError, match=f"{name}: .*{cause}"):
        (read_sheet if name == "a.xlsx" else read_transcript)(saved(name, content()))


@pytest.mark.parametrize(("name", "cause"), [("a.pdf", "is a PDF"), ("a.trs", "is text, not sound or video")])
def test_a_document_is_not_taken_for_media(saved, cli, name, cause):
    with pytest.raises(CuefuseError, match=cause):
        read_labels(path := saved(name, "words"))
    assert cause in cli("segment", path).err
