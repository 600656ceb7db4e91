"""A command replaces or deletes only what it wrote, and output that was lost is an error."""

import os
import resource
import shutil
import struct
import subprocess
import zipfile

import pytest
from harness import BINARY, compare, refusal, voxtally, write
from hosted import Diagnoses, all_bytes, read_json, write_app, write_table


@pytest.fixture
def benchmark(tmp_path):
    benchmark = Diagnoses(tmp_path / "b", hosting={"quota": {"accesses": 1}})
    voxtally("release", benchmark.folder)
    benchmark.submit("a")
    benchmark.record("a")
    benchmark.build()
    return benchmark


def site(benchmark, out="out", status=0):
    parent = benchmark.folder.parent
    app = write_app(parent / "app")
    return voxtally("site", benchmark.folder, "--app", app, "--out", parent / out, status=status)


@pytest.mark.parametrize("name", ["index.html", "data/index.json", "data/test/leaderboard.json"])
@pytest.mark.parametrize("built_before", [False, True])
def test_a_site_replaces_no_file_of_the_users(benchmark, tmp_path, name, built_before):
    if built_before:
        site(benchmark)
    write(tmp_path / "out" / name, "mine")
    before = all_bytes(tmp_path / "out")
    assert name in site(benchmark, status=1).stderr
    assert all_bytes(tmp_path / "out") == before


def test_a_site_removes_only_its_own_stale_files(benchmark, tmp_path):
    out = tmp_path / "out"
    stale, edited = write(tmp_path / "app/old.js", "1"), write(tmp_path / "app/edited.js", "2")
    site(benchmark)
    mine = [write(out / "data/files/notes.txt", "mine"), write(out / "edited.js", "mine")]
    (out / "data/labels").symlink_to(benchmark.folder / "private")
    labels = all_bytes(benchmark.folder / "private")
    stale.unlink()
    edited.unlink()
    site(benchmark)
    assert not (out / "old.js").exists()
    assert [path.read_text() for path in mine] == ["mine", "mine"]
    assert all_bytes(benchmark.folder / "private") == labels


def test_a_site_is_not_written_through_a_link(benchmark, tmp_path):
    site(benchmark)
    shutil.move(tmp_path / "out/data/test", tmp_path / "elsewhere")
    (tmp_path / "out/data/test").symlink_to(tmp_path / "elsewhere")
    before = all_bytes(tmp_path / "elsewhere")
    assert "through a link" in site(benchmark, status=1).stderr
    assert all_bytes(tmp_path / "elsewhere") == before


@pytest.mark.parametrize("out", ["b", ".", "b/dev/site", "b/submissions/site", "app"])
def test_a_site_stays_apart_from_its_inputs(benchmark, out):
    before = all_bytes(benchmark.folder)
    site(benchmark, out, status=2)
    assert all_bytes(benchmark.folder) == before


@pytest.mark.parametrize("flag", ["--json", "--cases", "--receipt", "--html"])
@pytest.mark.parametrize(
    "name",
    [
        "ledger.json",
        "dev/diagnosis/metadata.csv",
        "dev/diagnosis/reference/new.csv",
        "private/test/secret.key",
        "receipts/test/a.json",
        "submissions/a/dev/diagnosis/p.csv",
    ],
)
def test_no_result_takes_a_benchmarks_file(benchmark, flag, name):
    folder = benchmark.folder
    before = all_bytes(folder)
    command = [BINARY, "score", folder, folder / "submissions/a", flag, folder / name]
    assert subprocess.run(command, capture_output=True).returncode in (1, 2)
    assert all_bytes(folder) == before


def test_a_published_receipt_is_safe_from_any_command(benchmark):
    reference = benchmark.folder / "dev/diagnosis/reference.csv"
    receipt = benchmark.folder / "receipts/test/a.json"
    voxtally("compare", reference, reference, "--json", receipt, status=2)
    assert read_json(receipt)["format"] == "voxtally-receipt"


@pytest.fixture
def table(tmp_path):
    rows = [(f"c{case}", case % 2) for case in range(500)]
    return write_table(tmp_path / "labels/r.csv", ["case_id", "ill"], rows)


@pytest.mark.parametrize("link", [os.link, os.symlink, shutil.copy])
def test_no_result_takes_an_input_or_a_strangers_file(table, tmp_path, link):
    link(table, tmp_path / "other.csv")
    before = all_bytes(tmp_path)
    flags = "--json", tmp_path / "new.json", "--cases", tmp_path / "other.csv"
    assert "other.csv" in refusal("compare", table.parent, table.parent, *flags)
    assert all_bytes(tmp_path) == before


def test_two_results_do_not_share_a_file(table, tmp_path):
    flags = "--json", "out", "--cases", "./labels/../out"
    assert "named twice" in voxtally("compare", table, table, *flags, status=2, cwd=tmp_path).stderr


def test_earlier_results_and_empty_files_are_replaced(benchmark, tmp_path):
    write(tmp_path / "scores/m/dice.csv", "case,liver\na,0.9\nb,0.8\n")
    score = "score", benchmark.folder, benchmark.folder / "submissions/a"
    out = write(benchmark.folder / "result", "")
    commands = [(*score, f"--{name}") for name in ("json", "cases", "summary", "html", "receipt")]
    commands += [
        ("rank", tmp_path / "scores", f"--{name}") for name in ("json", "summary", "pairs")
    ]
    commands += [(*score, "--shard", "1/2", "--tables"), commands[0]]
    for command in commands:
        before = out.read_bytes()
        voxtally(*command, out)
        assert out.read_bytes() != before


def test_a_release_keeps_a_file_in_the_place_of_its_list(tmp_path):
    Diagnoses(tmp_path)
    mine = write(tmp_path / "test/diagnosis/cases.csv", "case_id,url\nt000,a\n")
    assert "would be replaced" in refusal("release", tmp_path)
    assert mine.read_text() == "case_id,url\nt000,a\n"


def test_a_leaderboard_keeps_notes_in_the_places_of_its_files(benchmark):
    notes = write(benchmark.folder / "private/problems.txt", "mine")
    benchmark.submit("b")
    write(benchmark.folder / "submissions/b/test.zip", "not a zip")
    benchmark.build()
    benchmark.build()
    assert notes.read_text().startswith("mine\n")
    assert notes.read_text().count("It is not a zip") == 1

    receipt = write(benchmark.folder / "receipts/test/a.json", "mine")
    assert "would be replaced" in refusal("leaderboard", benchmark.folder)
    shutil.rmtree(benchmark.folder / "submissions/a")
    benchmark.build()
    assert receipt.read_text() == "mine"


@pytest.mark.parametrize(
    "flags", [["--help"], [], ["--cases", "-"], ["--json", "-"], ["--html", "/dev/stdout"]]
)
def test_a_full_disk_is_an_error(table, flags):
    with open("/dev/full", "w") as full:
        command = [BINARY, "compare", table, table, *flags]
        done = subprocess.run(command, stdout=full, stderr=subprocess.PIPE, text=True)
    assert done.returncode == 1 and "[cannot-write]" in done.stderr


def test_a_failed_write_leaves_the_old_file_and_no_other(table, tmp_path):
    command = "compare", table, table, "--json", tmp_path / "report.json"
    voxtally(*command, "--bootstrap", 0)
    before = all_bytes(tmp_path)

    def limit():
        resource.setrlimit(resource.RLIMIT_FSIZE, (1000, 1000))

    assert "[cannot-write]" in voxtally(*command, status=1, preexec_fn=limit).stderr
    assert all_bytes(tmp_path) == before
    assert read_json(tmp_path / "report.json")["bootstrap"]["draws"] == 0


def write_videos(path, count, stated=None, prefix="v"):
    """A zip with no zip64 record, whose end says that it has `stated` entries."""
    with zipfile.ZipFile(path, "w") as archive:
        for video in range(count):
            archive.writestr(f"{prefix}{video:05}.txt", "0\ta\n1\tb\n")
    whole = path.read_bytes()
    start, end = whole.index(b"PK\1\2"), whole.rindex(b"PK\5\6")
    end -= 76 if count > 0xFFFF else 0
    stated = count & 0xFFFF if stated is None else stated
    ending = struct.pack("<4s4H2LH", b"PK\5\6", 0, 0, stated, stated, end - start, start, 0)
    return write(path, whole[:end] + ending)


@pytest.mark.parametrize(("count", "stated"), [(65536, 0), (65540, 0xFFFF)])
def test_a_zip_whose_count_has_wrapped_is_read_whole(tmp_path, count, stated):
    archive = write_videos(tmp_path / "videos.zip", count, stated)
    flags = "--kind", "phase", "--metrics", "accuracy"
    assert int(compare(archive, archive, *flags).row("accuracy")["n"]) == count


@pytest.mark.parametrize("stated", [3, 9])
def test_a_zip_that_miscounts_is_refused(tmp_path, stated):
    archive = write_videos(tmp_path / "videos.zip", 5, stated)
    assert "[damaged-zip]" in refusal("compare", archive, archive, "--kind", "phase")


def test_joined_zips_are_refused(tmp_path):
    parts = [write_videos(tmp_path / f"{name}.zip", 3, prefix=name).read_bytes() for name in "ab"]
    archive = write(tmp_path / "joined.zip", b"".join(parts))
    assert "several zips joined" in refusal("compare", archive, archive, "--kind", "phase")
