"""The ledger, its quotas, and releases."""

import hashlib
import json
import shutil
import subprocess

import pytest
from harness import BINARY, refusal, voxtally
from hosted import Diagnoses, edit_json, read_json, scores_of, statuses, write_diagnoses

ONCE = {"quota": {"accesses": 1}}


def hash_of(entry):
    values = [value for key, value in entry.items() if key != "sha256"]
    return hashlib.sha256(
        json.dumps(values, separators=(",", ":"), ensure_ascii=False).encode()
    ).hexdigest()


def entries(folder):
    return read_json(folder / "ledger.json")["entries"]


@pytest.fixture
def three(tmp_path):
    benchmark = Diagnoses(tmp_path, hosting=ONCE)
    voxtally("release", tmp_path)
    for name in "abc":
        benchmark.submit(name, team=f"Équipe {name}")
        benchmark.record(name)
    return benchmark


def test_anyone_can_recompute_the_chain(three):
    previous = hashlib.sha256(b"test").hexdigest()
    for entry in entries(three.folder):
        assert entry["previous"] == previous
        previous = hash_of(entry)
        assert entry["sha256"] == previous
    assert f"Head: {previous}" in voxtally("ledger", "verify", three.folder).stdout


def rewrite_first(ledger):
    ledger["entries"][0]["team"] = "another"
    ledger["entries"][0]["sha256"] = hash_of(ledger["entries"][0])


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda ledger: ledger["entries"][1].update(team="another"), "entry 2"),
        (lambda ledger: ledger["entries"][2].update(type="rebuild"), "entry 3"),
        (lambda ledger: ledger["entries"].pop(0), "entry 1"),
        (lambda ledger: ledger["entries"].reverse(), "entry 1"),
        (rewrite_first, "entry 2"),
        (lambda ledger: ledger["entries"].pop(), "no longer has"),
        (lambda ledger: ledger.update(version=2), "version 2 of voxtally-ledger"),
    ],
)
def test_an_edit_is_caught(three, change, message):
    three.build()
    edit_json(three.folder / "ledger.json", change)
    assert message in refusal("ledger", "verify", three.folder)
    assert message in refusal("leaderboard", three.folder)
    assert message in three.record(status=1).stderr


def test_a_remembered_head_shows_a_cut(three):
    head = entries(three.folder)[-1]["sha256"]
    three.record()
    voxtally("ledger", "verify", three.folder, "--head", head)
    edit_json(
        three.folder / "ledger.json", lambda ledger: ledger.update(entries=ledger["entries"][:2])
    )
    assert "cut or rewritten" in refusal("ledger", "verify", three.folder, "--head", head)


def test_a_team_has_one_access_until_the_quota_is_renewed(three):
    three.submit("d", team="Équipe-A")
    three.submit("e")
    assert "has spent its quota" in three.record("e", "d", status=1).stderr
    assert len(entries(three.folder)) == 3
    reference = three.folder / "private/test/diagnosis/reference.csv"
    reference.write_text(reference.read_text().replace("t000,0", "t000,1"))
    voxtally("release", three.folder, "2")
    assert "has spent its quota" in three.record("d", status=1).stderr
    assert "starts anew" in voxtally("release", three.folder, "3", "--renew-quota").stdout
    three.record("d")


@pytest.mark.parametrize(("kept_cases", "status"), [(0, 0), (1, 1)])
def test_only_wholly_new_cases_renew_the_quota(three, kept_cases, status):
    folder = three.folder / "private/test/diagnosis"
    labels = write_diagnoses(folder, "u", ["north"] * 40)
    for path in folder.iterdir():
        path.write_text(path.read_text().replace("u000", "t000" if kept_cases else "u000"))
    three.labels["test"] = {
        "t000" if kept_cases and c == "u000" else c: y for c, y in labels.items()
    }
    voxtally("release", three.folder, "2")
    three.submit("d", team="Équipe a")
    three.record("d", status=status)


@pytest.mark.parametrize(
    ("first", "second", "same"),
    [
        ("Équipe", "E\u0301QUIPE", True),
        ("Straße", "STRASSE", True),
        ("ΟΔΟΣ", "οδος", True),
        ("Team One", "\uff34eam\u200b\u00a0one", True),
        ("Équipe", "Equipe", False),
        ("北京", "南京", False),
    ],
)
def test_names_are_compared_as_unicode(tmp_path, first, second, same):
    benchmark = Diagnoses(tmp_path, hosting=ONCE)
    benchmark.submit("a", team=first)
    benchmark.submit("b", team=second)
    benchmark.record("a")
    benchmark.record("b", status=int(same))


def test_a_benchmark_can_have_one_access_in_all(tmp_path):
    benchmark = Diagnoses(tmp_path, hosting={"quota": {"accesses": 1, "per": "benchmark"}})
    benchmark.submit("a")
    benchmark.submit("b")
    benchmark.record("a")
    assert "The benchmark has spent its quota" in benchmark.record("b", status=1).stderr


def test_two_runs_at_once_share_no_quota(tmp_path):
    benchmark = Diagnoses(tmp_path, hosting={"quota": {"accesses": 3, "per": "benchmark"}})
    names = "abcdef"
    for name in names:
        benchmark.submit(name)
    command = [BINARY, "ledger", "record", "--approver", "m", tmp_path]
    runs = [subprocess.Popen([*command, name]) for name in names]
    admitted = {name for name, run in zip(names, runs, strict=True) if run.wait() == 0}
    assert len(admitted) == 3
    assert {entry["submission"] for entry in entries(tmp_path)} == admitted


def test_unchanged_predictions_are_a_rebuild(three):
    three.record("a")
    assert [entry["type"] for entry in entries(three.folder)] == ["access"] * 3 + ["rebuild"]
    assert three.build()["ledger"]["accesses"] == 3


def test_a_replaced_result_stays_in_the_log(tmp_path):
    benchmark = Diagnoses(tmp_path, hosting={"quota": {"accesses": 2}})
    for skill in (0.1, 0.4):
        benchmark.submit("a", skill)
        benchmark.record("a")
        leaderboard = benchmark.build()
    log = {item["current"]: item["value"] for item in leaderboard["log"] if item["split"] == "test"}
    assert log[False] < log[True] == scores_of(leaderboard, "test")["a"]


def test_copied_predictions_are_refused(three):
    three.submit("copy")
    submissions = three.folder / "submissions"
    shutil.copytree(submissions / "a/test", submissions / "copy/test", dirs_exist_ok=True)
    assert "are those of 'a'" in three.record("copy", status=1).stderr
    assert statuses(three.build(), "test")["copy"] == "waiting"


@pytest.mark.parametrize(
    "reproduced_by", [None, {"name": "Member one"}, {"name": "Other", "team": "A"}]
)
def test_reproduction_must_come_from_outside(tmp_path, reproduced_by):
    benchmark = Diagnoses(tmp_path, hosting={"require_reproduction": True})
    benchmark.submit("a", members=["member One"], reproduced_by=reproduced_by)
    assert "Nobody outside the team" in benchmark.record("a", status=1).stderr
    benchmark.submit("a", members=["member One"], reproduced_by={"name": "Other", "team": "b"})
    benchmark.record("a")
    assert entries(tmp_path)[0]["reproducer"] == "Other"


def test_no_ledger_is_not_zero_accesses(tmp_path):
    benchmark = Diagnoses(tmp_path)
    benchmark.submit("a")
    assert benchmark.build()["ledger"] is None
    assert "not reported" in refusal("ledger", "verify", tmp_path)


@pytest.mark.parametrize(
    ("file", "old", "new", "message"),
    [
        ("private/test/diagnosis/reference.csv", "t000,0", "t000,1", "references are not what"),
        ("dev/diagnosis/metadata.csv", "north", "east", "metadata is not what"),
        ("benchmark.json", '"auc", "brier"', '"brier", "auc"', "not those of release 1"),
    ],
)
def test_a_change_needs_a_new_release_and_a_recorded_rebuild(three, file, old, new, message):
    three.build()
    path = three.folder / file
    path.write_text(path.read_text().replace(old, new))
    assert message in refusal("leaderboard", three.folder)
    assert "is published" in refusal("release", three.folder)
    voxtally("release", three.folder, "2", "--note", "Corrected.", "--date", "2026-03-01")
    assert "Record the rebuild first" in refusal("leaderboard", three.folder)
    three.record()
    leaderboard = three.build()
    assert leaderboard["releases"][1] == {
        "release": "2",
        "date": "2026-03-01",
        "note": "Corrected.",
    }
    assert [(i["release"], i["current"]) for i in leaderboard["log"]] == [("1", False)] * 6 + [
        ("2", True)
    ] * 6


def test_a_new_title_needs_no_release(three):
    before = scores_of(three.build(), "test")
    edit_json(three.folder / "benchmark.json", lambda benchmark: benchmark.update(title="New"))
    shutil.rmtree(three.folder / "private")
    assert scores_of(three.build(), "test") == before
