"""Nothing is published while a private case is public, and no hash or run gives labels away."""

import hashlib
import hmac
import re
import shutil

import pytest
from harness import refusal, voxtally, write, write_benchmark
from hosted import (
    ORGAN,
    SPLITS,
    Diagnoses,
    all_bytes,
    ranking_of,
    read_json,
    statuses,
    write_app,
    write_boxes,
    write_probabilities,
)


def assert_all_refuse(folder, commands=("audit", "release", "leaderboard", "site")):
    out = folder.parent / "site"
    for command in commands:
        flags = ["--app", write_app(folder.parent / "app"), "--out", out] * (command == "site")
        done = voxtally(command, folder, *flags, status=1)
        assert "[split-leak]" in done.stderr, command
        assert command == "audit" or not re.search(r"t0\d\d|case\d\d", done.stdout + done.stderr)
    assert not out.exists()


def append(path, line):
    write(path, path.read_text() + line)


def in_references(folder):
    append(folder / "dev/diagnosis/reference.csv", "t003,1\n")
    append(folder / "dev/diagnosis/metadata.csv", "t003,p,north\n")


def in_metadata_with_the_id_last(folder):
    path = folder / "dev/diagnosis/metadata.csv"
    rows = [line.split(",")[::-1] for line in [*path.read_text().split(), "t003,p,north"]]
    write(path, "".join(",".join(row) + "\n" for row in rows))


EXPOSURES = [
    in_references,
    in_metadata_with_the_id_last,
    lambda folder: write(folder / "dev/diagnosis/images/t003.png", "a scan"),
    lambda folder: write(folder / "dev/diagnosis/backup.csv", "case_id,ill\nt003,1\n"),
    lambda folder: write(folder / "dev/diagnosis/reference.csv.bak", "case_id,ill\nt003,1\n"),
    lambda folder: write(folder / "dev/labels.csv", "case_id,ill\nt003,1\n"),
    lambda folder: append(folder / "submissions/a/dev/diagnosis/p.csv", "t003,0.99\n"),
    lambda folder: write(folder / "test/diagnosis/metadata.csv", "case_id,site\nt003,north\n"),
]


@pytest.mark.parametrize("expose", EXPOSURES)
def test_a_public_private_case_stops_all_publishing(tmp_path, expose):
    benchmark = Diagnoses(tmp_path / "b", synthetic=True)
    benchmark.submit("a")
    expose(benchmark.folder)
    assert_all_refuse(benchmark.folder)
    assert not (benchmark.folder / "leaderboard.json").exists()


@pytest.mark.parametrize("expose", EXPOSURES)
def test_without_the_labels_the_public_list_tells(tmp_path, expose):
    benchmark = Diagnoses(tmp_path / "b", synthetic=True)
    benchmark.submit("a")
    voxtally("release", benchmark.folder)
    benchmark.build()
    shutil.rmtree(benchmark.folder / "private")
    expose(benchmark.folder)
    assert_all_refuse(benchmark.folder, ["leaderboard", "site"])


def test_a_renamed_copy_is_the_same_case(tmp_path):
    folder = write_benchmark(tmp_path / "b", ORGAN, splits=SPLITS)
    dev = write_boxes(folder / "dev/organ/reference", range(12))
    test = write_boxes(folder / "private/test/organ/reference", range(12, 24))
    shutil.copy(test / "case13.nii.gz", dev / "other.nii.gz")
    assert_all_refuse(folder)


def test_a_former_test_set_may_become_public(tmp_path):
    Diagnoses(tmp_path)
    voxtally("release", tmp_path)
    for path in (tmp_path / "private/test/diagnosis").iterdir():
        shutil.copy(path, tmp_path / "dev/diagnosis")
        write(path, path.read_text().replace("t0", "u0"))
    voxtally("release", tmp_path, "2")


def digest(text):
    return hashlib.sha256(text if isinstance(text, bytes) else text.encode()).hexdigest()


def test_published_hashes_of_private_files_are_keyed(tmp_path):
    benchmark = Diagnoses(tmp_path / "b", hosting={"quota": {"accesses": 1}})
    folder, private = benchmark.folder, benchmark.folder / "private"
    log = voxtally("release", folder).stdout
    benchmark.submit("a", splits=["dev"])
    sent = private / "submissions/a/test/diagnosis/p.csv"
    write_probabilities(sent, benchmark.labels["test"], 0.3)
    benchmark.record("a")
    benchmark.build()
    voxtally("site", folder, "--app", write_app(tmp_path / "app"), "--out", tmp_path / "site")
    receipt = folder / "receipts/test/a.json"
    assert "the inputs are the same" in voxtally("verify", receipt, folder, sent.parent).stdout

    key = (private / "test/secret.key").read_text().strip()
    files = [digest(path.read_bytes()) for path in (sent, *private.glob("test/diagnosis/*"))]
    reference = digest(
        f"{digest((private / 'test/diagnosis/reference.csv').read_bytes())}  table\n"
    )
    lists = [digest(f"{file}  {name}\n") for file in files for name in ("table", "diagnosis/p.csv")]
    assert reference in lists
    shutil.rmtree(private)
    published = all_bytes(tmp_path).decode() + log + benchmark.log.stdout
    assert not [secret for secret in (key, *files, *lists) if secret in published]
    keyed = hmac.new(key.encode(), f"reference {reference}".encode(), "sha256").hexdigest()
    assert (
        read_json(folder / "releases.json")["releases"][0]["data"][1]["reference_sha256"] == keyed
    )


def test_a_lost_key_is_named(tmp_path):
    Diagnoses(tmp_path).submit("a")
    voxtally("release", tmp_path)
    (tmp_path / "private/test/secret.key").unlink()
    assert "[wrong-key]" in refusal("leaderboard", tmp_path)
    voxtally("release", tmp_path, "2")
    voxtally("leaderboard", tmp_path)


def submit_runs(benchmark, name, runs):
    benchmark.submit(name, splits=[])
    for run in range(runs):
        path = benchmark.folder / f"submissions/{name}/test/diagnosis/run{run}.csv"
        write_probabilities(path, benchmark.labels["test"], 0.3, [run, runs])


@pytest.mark.parametrize(("asked", "shown"), [(0, {}), (3, {"three": 3})])
def test_runs_have_scores_only_where_the_benchmark_asks_for_them(tmp_path, asked, shown):
    benchmark = Diagnoses(tmp_path, statistics={"draws": 50, "runs": asked})
    for name, runs in {"three": 3, "ten": 10, "eleven": 11}.items():
        submit_runs(benchmark, name, runs)
    leaderboard = benchmark.build()
    assert statuses(leaderboard, "test") == {"three": "scored", "ten": "scored", "eleven": "failed"}
    runs = {
        model["id"]: len(score["runs"]["values"])
        for model in ranking_of(leaderboard, "test")["models"]
        for score in [model["score"], *model["scores"]]
        if "runs" in score
    }
    assert runs == shown


def test_the_log_does_not_count_up_to_the_case_that_failed(tmp_path):
    logs = set()
    for broken in (12, 13, 14):
        folder = write_benchmark(tmp_path / "b", ORGAN, splits=SPLITS[1:], statistics={"draws": 0})
        write_boxes(folder / "private/test/organ/reference", range(12, 60))
        sent = write_boxes(folder / "submissions/a/test/organ", range(12, 60))
        write(sent / f"case{broken}.nii.gz", "not an image")
        done = voxtally("leaderboard", folder, "--cache", folder / "private/cache")
        logs.add(done.stdout + done.stderr)
        shutil.rmtree(folder)
    assert len(logs) == 1
