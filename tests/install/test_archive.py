"""The CPack archive, unpacked elsewhere and run with an empty environment."""

import json
import shutil

import pytest
from harness import ROOT, compare


@pytest.fixture(scope="module")
def unpacked(released, tmp_path_factory):
    folder = tmp_path_factory.mktemp("archive with spaces")
    shutil.unpack_archive(released("voxtally-*-linux-x86_64.tar.gz"), folder, filter="data")
    (top,) = folder.iterdir()
    return top


@pytest.fixture
def voxtally(unpacked, run, tmp_path):
    """Through a link, as from ~/.local/bin."""
    link = tmp_path / "voxtally"
    link.symlink_to(unpacked / "bin/voxtally")
    return lambda *arguments: run(link, *arguments, env={}, cwd=tmp_path)


def test_the_binary_is_static(unpacked, run):
    assert "INTERP" not in run("readelf", "--program-headers", unpacked / "bin/voxtally")


def test_it_carries_the_schemas_and_licences(unpacked):
    for schema in (ROOT / "public-data/schema").iterdir():
        assert (
            unpacked / "share/voxtally/schema" / schema.name
        ).read_bytes() == schema.read_bytes()
    assert {f.name for f in (unpacked / "share/doc/voxtally").iterdir()} == {
        "LICENSE",
        "NOTICES.md",
    }


def test_it_scores(voxtally, pair):
    assert voxtally("compare", *pair, "--bootstrap", "0") == compare(*pair).stdout


def test_a_template_becomes_a_leaderboard_and_a_site(voxtally, tmp_path):
    demo = ROOT / "public-data/touchstone-demo"
    voxtally("init", "mine", "--template", "touchstone")
    assert list((tmp_path / "mine/.github/workflows").glob("*.yml"))
    shutil.copytree(demo / "dev", tmp_path / "mine/dev", dirs_exist_ok=True)
    for model in ("synthetic-precise", "synthetic-coarse"):
        submission = tmp_path / "mine/submissions" / model
        shutil.copytree(demo / "submissions" / model, submission, ignore=lambda *_: ["outside"])

    voxtally("leaderboard", "mine")
    assert "Synthetic coarse" in (tmp_path / "mine/leaderboard.json").read_text()
    voxtally("site", "mine", "--out", "site")
    assert (tmp_path / "site/index.html").is_file() and list((tmp_path / "site").rglob("*.wasm"))
    assert len(json.loads((tmp_path / "site/data/index.json").read_text())["benchmarks"]) == 1
