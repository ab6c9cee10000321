import json
import subprocess
import sys

import jsonschema
import pytest

import cuefuse
from cuefuse import CuefuseError, Pipeline, Registry
from cuefuse.base.yaml_document import YamlDocument

MARK = '''
import cuefuse

class Mark(cuefuse.Extractor):
    """Marks one moment."""
    name = "{name}"
    def provides(self): return [cuefuse.Gives("{track}", cuefuse.Points, "words")]
    def wants(self): return []
    def extract(self, inputs): return {{"{track}": cuefuse.Points([{time}])}}
'''


def plugin_file(path, *, name="mark", track="mark", time=1):
    path.write_text(MARK.format(name=name, track=track, time=time))
    return path


def test_editing_a_plugin_file_refreshes_its_cached_tracks(tmp_path, shows, cli):
    for time in (1, 2):
        done = cli(
            "extract", shows / "show0.vtt", "mark", "-f", "csv", "--plugin", plugin_file(tmp_path / "p.py", time=time)
        )
        assert float(done.out.splitlines()[1].split(",")[0]) == time


def test_a_catalogue_may_name_a_file_beside_it(tmp_path, shows, cli):
    plugin_file(tmp_path / "mine.py", time=7)
    (tmp_path / "mine.yaml").write_text("plugins:\n  - {kind: extractor, name: mark, import: 'mine.py:Mark'}\n")
    assert "7.00" in cli("extract", shows / "show0.vtt", "mark", "--registry", tmp_path / "mine.yaml").out


def test_a_broken_plugin_is_reported_and_stops_nothing_else(tmp_path, cli):
    (tmp_path / "broken.py").write_text("import no_such_module")
    done = cli("plugins", "--plugin", tmp_path / "broken.py", "--plugin", plugin_file(tmp_path / "good.py"))
    assert done.status == 0 and "no_such_module" in done.err and "Marks one moment." in done.out


def test_a_name_that_two_packages_share_takes_its_package(tmp_path, shows):
    registry = Registry(plugins=[plugin_file(tmp_path / "one.py", time=1), plugin_file(tmp_path / "two.py", time=2)])
    with pytest.raises(CuefuseError, match="one:mark or the extractor two:mark"):
        Pipeline(extractors=["mark"], registry=registry)
    pipeline = Pipeline(extractors=["two:mark"], registry=registry)
    assert cuefuse.extract(shows / "show0.vtt", "mark", pipeline=pipeline).starts.tolist() == [2]


def test_a_plugin_replaces_a_built_in_track_only_when_named(tmp_path, shows):
    registry = Registry(plugins=[plugin_file(tmp_path / "mine.py", track="sentences")])
    assert len(cuefuse.extract(shows / "show0.vtt", "sentences", registry=registry)) > 1
    named = Pipeline(extractors=["mark"], registry=registry)
    assert len(cuefuse.extract(shows / "show0.vtt", "sentences", pipeline=named)) == 1


@pytest.mark.parametrize("command", ["--help", "plugins"])
def test_listing_imports_no_plugin_and_no_heavy_library(command):
    script = f"import sys; from cuefuse.cli.main import run; run(['{command}']); print(*sys.modules, file=sys.stderr)"
    modules = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True).stderr.split()
    assert not {"numpy", "av", "cuefuse_plugins.audio", "cuefuse_plugins.classifiers"} & set(modules)


def test_create_names_the_setting_its_range_and_the_value():
    with pytest.raises(CuefuseError, match=r"svm\.C: should be greater than 0, not -3"):
        cuefuse.create("svm", C=-3)


def test_the_schema_accepts_every_preset_and_refuses_a_typo(cli):
    validator = jsonschema.Draft202012Validator(json.loads(cli("schema").out))
    for path in Registry.installed().presets.values():
        validator.validate(YamlDocument.read(path).data)
    assert not validator.is_valid({"fusion": {"early": {"classifier": {"svm": {"kernal": "rbf"}}}}})


def test_a_new_plugin_package_installs_and_passes_its_own_tests(tmp_path, cli, shows, monkeypatch):
    assert cli("new-plugin", tmp_path / "sign-offs").status == 0
    assert "exists already" in cli("new-plugin", tmp_path / "sign-offs").err
    pip = [
        sys.executable,
        "-m",
        "pip",
        "install",
        "-q",
        "--no-deps",
        "--no-build-isolation",
        "--target",
        tmp_path / "site",
    ]
    subprocess.run([*pip, tmp_path / "sign-offs"], check=True)
    subprocess.run([sys.executable, "-m", "pytest", "-q"], cwd=tmp_path / "sign-offs", check=True)
    monkeypatch.syspath_prepend(tmp_path / "site")
    assert Registry().find("sign-offs").package == "sign-offs"
