"""Opens files that release 0.1.0 wrote. They are never written again."""

import shutil

import pytest
from harness import ROOT, refusal, voxtally
from hosted import edit_json, read_json, split_of


@pytest.fixture
def kept(tmp_path):
    return shutil.copytree(ROOT / "tests/fixtures/formats/hosted-1", tmp_path / "kept")


def test_ledger_releases_and_manifest(kept):
    assert "Accesses: 1." in voxtally("ledger", "verify", kept).stdout
    before = (kept / "releases.json").read_bytes()
    voxtally("release", kept)
    assert (kept / "releases.json").read_bytes() == before
    assert "is valid" in voxtally("check", kept, kept / "submissions/synthetic").stdout


@pytest.mark.parametrize("receipt", ["receipt.json", "receipts/test/synthetic.json"])
def test_receipts(kept, receipt):
    done = voxtally("verify", kept / receipt, kept, kept / "submissions/synthetic")
    assert "Verified" in done.stdout


def test_leaderboard(kept):
    before = split_of(read_json(kept / "leaderboard.json"), "test")
    shutil.rmtree(kept / "private")
    voxtally("leaderboard", kept)
    assert split_of(read_json(kept / "leaderboard.json"), "test") == before
    assert before["boards"]


def test_case_tables(kept):
    """They are read whole before their key, which holds the evaluator's version, is looked up."""
    merge = "merge", kept, kept / "submissions/synthetic", kept / "shard.tables"
    if voxtally("--version").stdout.split() == ["voxtally", "0.1.0"]:
        assert voxtally(*merge).stdout == voxtally("score", *merge[1:3]).stdout
    else:
        assert "another version" in refusal(*merge)


@pytest.mark.parametrize(
    ("file", "command"),
    [
        ("releases.json", ["leaderboard", "."]),
        ("leaderboard.json", ["leaderboard", "."]),
        ("receipt.json", ["verify", "receipt.json", ".", "submissions/synthetic"]),
        ("submissions/synthetic/submission.json", ["check", ".", "submissions/synthetic"]),
    ],
)
def test_a_newer_version_is_refused_by_name(kept, file, command):
    edit_json(kept / file, lambda document: document.update(version=2))
    errors = voxtally(*command, status=1, cwd=kept).stderr
    assert f"version 2 of {read_json(kept / file)['format']}" in errors
