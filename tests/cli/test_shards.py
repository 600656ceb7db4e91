"""Shards and the cache give the bytes of a single run."""

import re
import shutil

import pytest
from harness import ROOT, refusal, voxtally, write, write_benchmark
from hosted import ORGAN, read_json, statuses, write_boxes

CASES = 40
OUTPUTS = ("--json", "--summary", "--cases", "--receipt")
DEMOS = sorted((ROOT / "public-data").glob("*-demo"))


@pytest.fixture
def benchmark(tmp_path):
    folder = write_benchmark(tmp_path / "benchmark", ORGAN, statistics={"draws": 50})
    write_boxes(folder / "dev/organ/reference", range(CASES))
    for shift in (1, 2):
        write_boxes(folder / f"submissions/shift{shift}", range(CASES), shift)
    return folder


def outputs(folder, *command):
    flags = [part for flag in OUTPUTS for part in (flag, folder / flag[2:])]
    return [
        voxtally(*command, *flags).stdout,
        *((folder / flag[2:]).read_bytes() for flag in OUTPUTS),
    ]


def shards(folder, count, *inputs):
    paths = [folder / f"{number}-of-{count}.tables" for number in range(1, count + 1)]
    for number, path in enumerate(paths, 1):
        voxtally("score", *inputs, "--shard", f"{number}/{count}", "--tables", path)
    return paths


def build(benchmark, *flags):
    """The bytes, and how many cases were scored and reused."""
    (benchmark / "leaderboard.json").unlink(missing_ok=True)
    counts = re.search(
        r"scored: (\d+). From the cache: (\d+)", voxtally("leaderboard", benchmark, *flags).stdout
    )
    return (benchmark / "leaderboard.json").read_bytes(), counts and tuple(
        map(int, counts.groups())
    )


@pytest.mark.parametrize("demo", DEMOS, ids=lambda demo: demo.name)
def test_merged_and_cached_runs_equal_a_single_one(demo, tmp_path):
    inputs = demo, min((demo / "submissions").iterdir()), "--bootstrap", 20
    single = outputs(tmp_path, "score", *inputs)
    assert outputs(tmp_path, "merge", *inputs, *reversed(shards(tmp_path, 3, *inputs))) == single
    for _ in range(2):
        assert outputs(tmp_path, "score", *inputs, "--cache", tmp_path / "cache") == single


def test_merge_refuses_what_does_not_add_up(benchmark, tmp_path):
    inputs = benchmark, benchmark / "submissions/shift1"
    first, second = shards(tmp_path, 2, *inputs)
    assert "No shard has 20 cases: case01" in refusal("merge", *inputs, first)
    assert "case00" in refusal("merge", *inputs, first, second, first)
    assert "other predictions" in refusal(
        "merge", benchmark, benchmark / "submissions/shift2", first, second
    )
    whole = second.read_bytes()
    for damaged in (whole[:-1], whole[:-70] + b"\xff" + whole[-69:], b"", b"case,dice\n"):
        assert "not a whole file" in refusal("merge", *inputs, first, write(second, damaged))


@pytest.mark.parametrize("shard", ["0/2", "3/2", "1", "a/b", "1/2/3"])
def test_a_wrong_shard_is_wrong_usage(benchmark, shard):
    voxtally("leaderboard", benchmark, "--cache", benchmark / "cache", "--shard", shard, status=2)


def test_sharded_resumed_and_single_boards_are_the_same_bytes(benchmark, tmp_path):
    single, _ = build(benchmark, "--threads", 1)
    cache = tmp_path / "cache"
    for number in (1, 2, 3):
        voxtally(
            "leaderboard", benchmark, "--cache", tmp_path / f"{number}", "--shard", f"{number}/3"
        )
        shutil.copytree(tmp_path / f"{number}", cache, dirs_exist_ok=True)
    assert build(benchmark, "--cache", cache, "--threads", 3) == (single, (0, 2 * CASES))

    # A killed run has stored only some pieces, and a bad disk has spoilt one.
    lost, spoilt, *_ = sorted(cache.iterdir())
    lost.unlink()
    write(spoilt, spoilt.read_bytes()[:-100])
    assert build(benchmark, "--cache", cache) == (single, (14 + 13, 2 * CASES - 27))


def test_a_new_submission_costs_only_its_own_scoring(benchmark, tmp_path):
    flags = "--cache", tmp_path / "cache"
    assert build(benchmark, *flags)[1] == (2 * CASES, 0)
    write_boxes(benchmark / "submissions/shift3", range(CASES), 3)
    assert build(benchmark, *flags) == (build(benchmark)[0], (CASES, 2 * CASES))
    write_boxes(benchmark / "dev/organ/reference", [0], 1)
    assert build(benchmark, *flags) == (build(benchmark)[0], (3 * CASES, 0))
    write_benchmark(benchmark, ORGAN | {"options": {"surface": "voxel"}}, statistics={"draws": 50})
    assert build(benchmark, *flags) == (build(benchmark)[0], (3 * CASES, 0))


def test_a_broken_submission_does_not_stop_the_others(benchmark, tmp_path):
    write(benchmark / "submissions/shift1/case17.nii.gz", "not an image")
    assert build(benchmark, "--cache", tmp_path / "cache")[0] == build(benchmark)[0]
    leaderboard = read_json(benchmark / "leaderboard.json")
    assert statuses(leaderboard, "dev") == {"shift1": "failed", "shift2": "scored"}


def test_a_broken_reference_blames_no_submission(benchmark):
    write(benchmark / "dev/organ/reference/case17.nii.gz", "not an image")
    assert "reference/case17" in refusal("leaderboard", benchmark)
