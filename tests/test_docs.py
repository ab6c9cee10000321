"""Runs every example in the docs, page by page, as a reader would."""

import re
import shlex
import shutil
import sys
from functools import cache
from pathlib import Path
from types import ModuleType

import pytest

import cuefuse
from cuefuse.demo import BULLETIN
from cuefuse.testing import write_shows
from cuefuse_plugins.titlers import written
from scripts.write_reference import REFERENCE, reference

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
BLOCK = re.compile(r"^```(python|yaml|sh)\n(.*?)^```", re.MULTILINE | re.DOTALL)
FILE_NAME = re.compile(r"# (\S+\.(?:py|yaml))\n")


@pytest.fixture(scope="module", autouse=True)
def drafting_once():
    """Most examples title the same few stories, for which the real generator is asked once."""
    once = cache(written.drafts)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(written, "drafts", lambda prompts, **options: once(tuple(prompts), **options))
        yield


@pytest.mark.parametrize("page", [page for page in PAGES if BLOCK.search(page.read_text())], ids=lambda page: page.name)
def test_examples_run(page, tmp_path, monkeypatch, cli):
    for file in cuefuse.Recording.from_path(BULLETIN).files:
        shutil.copy(file, tmp_path)
    write_shows(tmp_path / "labelled")
    monkeypatch.chdir(tmp_path)
    monkeypatch.setitem(sys.modules, "example", module := ModuleType("example"))
    for language, code in BLOCK.findall(page.read_text()):
        named = FILE_NAME.match(code)
        if named or language == "yaml":
            Path(named[1] if named else "example.yaml").write_text(code)
        if language == "yaml":
            plugins = cuefuse.Registry(plugins=tmp_path.glob("**/[!t]*.py"))
            cuefuse.Pipeline.load(named[1] if named else "example.yaml", registry=plugins)
        elif language == "python":
            exec(compile(code, page.name, "exec"), vars(module))
        for line in code.replace("\\\n", " ").splitlines() if language == "sh" else ():
            if line.startswith("cuefuse "):
                done = cli(*shlex.split(line, comments=True)[1:])
                assert done.status == 0, f"{line}\n{done.err}"


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    links = re.findall(r"\]\((?!https?:)([^)#]+)", page.read_text())
    assert [link for link in links if not (page.parent / link).exists()] == []


def test_the_reference_is_that_of_the_schemas():
    assert REFERENCE.read_text() == reference()
