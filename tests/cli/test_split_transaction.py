"""`split` moves each case whole, and all of them or none."""

import itertools
import shutil
import subprocess

import numpy as np
import pytest
from harness import (
    BINARY,
    read_csv,
    refusal,
    results,
    voxtally,
    write,
    write_benchmark,
    write_nifti,
)
from hosted import ORGAN, all_bytes, box, read_json, write_app, write_boxes, write_table
from killing import run_until_change

FEW = {"hosting": {"privacy": {"min_patients": 1}}}


def files_in(folder):
    paths = [path for path in folder.rglob("*") if path.is_file()]
    return {str(path.relative_to(folder)): path.read_bytes() for path in paths}


def unsplit(folder, cases=4):
    write_benchmark(folder, ORGAN, **FEW)
    write_boxes(folder / "dev/organ/reference", range(cases))
    rows = [("AB"[case % 2], f"case{case:02}") for case in range(cases)]
    write_table(folder / "dev/organ/metadata.csv", ["site", "scan name"], rows)
    write(folder / "private/split.key", "7" * 64)
    return folder


def test_killed_at_any_step_it_publishes_nothing_and_is_finished_later(tmp_path):
    start, app = unsplit(tmp_path / "start"), write_app(tmp_path / "app")
    whole = shutil.copytree(start, tmp_path / "whole")
    voxtally("split", whole)
    states = set()
    for step in itertools.count(1):
        folder = shutil.copytree(start, tmp_path / str(step))
        if not run_until_change([BINARY, "split", folder], step):
            break
        visible = {k: v for k, v in files_in(folder).items() if ".voxtally-split" not in k}
        if visible == files_in(whole):
            states.add("split")
            continue
        if visible == files_in(start):
            states.add("unsplit")
        else:
            states.add("between")
            site = "site", "--app", app, "--out", tmp_path / "site"
            for command in (["audit"], ["release"], ["leaderboard"], site):
                assert "[unfinished-split]" in refusal(*command, folder)
        # The run that takes it up is killed too.
        run_until_change([BINARY, "split", folder], 1 + step % 7)
        subprocess.run([BINARY, "split", folder], capture_output=True)
        assert files_in(folder) == files_in(whole), step
    assert states == {"unsplit", "between", "split"}


def test_an_interrupted_split_needs_the_same_private_folder(tmp_path):
    start = unsplit(tmp_path / "start")
    for step in itertools.count(1):
        folder, private = shutil.copytree(start, tmp_path / str(step)), tmp_path / f"p{step}"
        assert run_until_change([BINARY, "split", folder, "--private", private], step)
        journal = folder / "unfinished-split.json"
        if journal.exists() and "held_out" in read_json(journal):
            break
    assert "the same --private" in refusal("split", folder)
    assert files_in(folder / "dev") == files_in(start / "dev")
    assert "Finished" in voxtally("split", folder, "--private", private).stdout
    voxtally("audit", folder, "--private", private)


def test_of_several_runs_at_once_one_splits(tmp_path):
    unsplit(tmp_path, 40)
    runs = [subprocess.Popen([BINARY, "split", tmp_path, "--seed", str(seed)]) for seed in range(6)]
    assert sorted(run.wait() for run in runs) == [0] + [1] * 5
    sides = [read_csv(tmp_path / side / "organ/metadata.csv") for side in ("dev", "private/test")]
    assert [len(rows) for rows in sides] == [20, 20]
    voxtally("audit", tmp_path)


def write_metaimage(folder, name, voxels):
    size = " ".join(map(str, voxels.shape[::-1]))
    header = f"NDims = 3\nDimSize = {size}\nElementType = MET_UCHAR\nElementDataFile = {name}.raw\n"
    write(folder / f"{name}.mhd", header)
    write(folder / f"{name}.raw", voxels.tobytes())


def write_beside_scan(folder, name, voxels):
    write_nifti(folder / name / "organ.nii.gz", voxels)
    write_nifti(folder / name / "ct.nii.gz", voxels.astype(np.int16) * 1000 - 500)
    write(folder / name / "notes.json", "{}")


@pytest.mark.parametrize("write_case", [write_metaimage, write_beside_scan])
def test_a_case_moves_with_all_its_files(tmp_path, write_case):
    folder = unsplit(tmp_path / "b", 10)
    reference = folder / "dev/organ/reference"
    shutil.rmtree(reference)
    for case in range(10):
        write_case(reference, f"case{case:02}", box(case))
        write_nifti(folder / f"dev/organ/images/case{case:02}.nii.gz", box(case) * 9)
    before = files_in(folder / "dev/organ")
    voxtally("split", folder)
    for side in (folder / "dev/organ", folder / "private/test/organ"):
        ids = [row["scan name"] for row in read_csv(side / "metadata.csv")]
        assert len(ids) == 5
        own = {path: data for path, data in before.items() if any(id in path for id in ids)}
        assert {k: v for k, v in files_in(side).items() if k != "metadata.csv"} == own

    voxtally("release", folder)
    voxtally("site", folder, "--app", write_app(tmp_path / "app"), "--out", tmp_path / "site")
    (served,) = read_json(tmp_path / "site/data/test/files.json")["splits"]
    names = {file["path"].rpartition("/")[2] for file in served["files"]}
    assert len(served["files"]) == (11 if write_case is write_metaimage else 6)
    assert not names & {"ct.nii.gz", "notes.json"}


def test_a_split_that_would_rename_cases_is_refused(tmp_path):
    """Alone in its split, a folder's scan and mask would be read as two cases."""
    write_benchmark(tmp_path, ORGAN)
    for name in ("c1", "c2"):
        for file in ("ct", name):
            write_nifti(tmp_path / f"dev/organ/reference/{name}/{file}.nii.gz", box(1))
    before = all_bytes(tmp_path)
    assert "option `case`" in refusal("split", tmp_path)
    assert all_bytes(tmp_path) == before


def test_files_behind_links_stay_as_they_are(tmp_path):
    originals = unsplit(tmp_path / "originals") / "dev/organ"
    before = all_bytes(originals)
    folder = write_benchmark(tmp_path / "b", ORGAN)
    reference = folder / "dev/organ/reference"
    reference.parent.mkdir(parents=True)
    reference.symlink_to(originals / "reference")
    (folder / "dev/organ/metadata.csv").symlink_to(originals / "metadata.csv")
    assert "behind a link" in refusal("split", folder)

    reference.unlink()
    reference.mkdir()
    for path in (originals / "reference").iterdir():
        (reference / path.name).symlink_to(path)
    voxtally("split", folder)
    assert len(list(reference.iterdir())) == 2
    assert all_bytes(originals) == before


def test_a_file_in_the_private_folder_is_not_replaced(tmp_path):
    write(unsplit(tmp_path) / "private/test/organ/metadata.csv", "mine")
    before = all_bytes(tmp_path)
    assert "would be replaced" in refusal("split", tmp_path)
    assert all_bytes(tmp_path) == before


@pytest.mark.parametrize(
    ("mask", "scans"),
    [("segmentation", ["T2"]), ("label", ["arterial"]), ("{}_seg", ["{}_t1", "{}_flair"])],
)
def test_a_scan_of_any_name_is_no_reference(tmp_path, mask, scans):
    folder = write_benchmark(tmp_path / "b", ORGAN, **FEW)
    for case in range(6):
        name = f"case{case:02}"
        for file, voxels in {mask: box(case), **dict.fromkeys(scans, 7 - box(case))}.items():
            write_nifti(folder / f"dev/organ/reference/{name}/{file.format(name)}.nii.gz", voxels)
    voxtally("split", folder)
    voxtally("site", folder, "--app", write_app(tmp_path / "app"), "--out", tmp_path / "site")
    (served,) = read_json(tmp_path / "site/data/test/files.json")["splits"]
    assert sum(file["size"] > 0 for file in served["files"]) == 3
    # The page rebuilds the benchmark from what is served.
    page = write_benchmark(tmp_path / "page", ORGAN)
    for file in served["files"]:
        write(page / file["path"], (tmp_path / "site" / file["url"]).read_bytes())
    found = results("score", page, write_boxes(tmp_path / "p", range(6)), "--bootstrap", 0)
    assert (found.value("dice"), found.row("dice")["n"]) == (1, "3")


def test_an_image_goes_with_its_own_case_and_not_its_class_folder(tmp_path):
    write_benchmark(tmp_path, {"id": "t", "kind": "classification"})
    write_table(tmp_path / "dev/t/reference.csv", ["id", "label"], [(i, i % 2) for i in range(20)])
    for case in range(20):
        write(tmp_path / f"dev/t/images/{case % 2}/{case}.png", f"scan {case}")
    write_table(tmp_path / "dev/t/classes.csv", ["id", "name"], [(i, "x") for i in range(14)])
    voxtally("split", tmp_path)
    for side in (tmp_path / "dev/t", tmp_path / "private/test/t"):
        ids = {row["id"] for row in read_csv(side / "reference.csv")}
        assert {path.stem for path in side.rglob("*.png")} == ids
    voxtally("release", tmp_path)


def test_a_table_of_phases_is_divided_by_video(tmp_path):
    write_benchmark(tmp_path, {"id": "t", "kind": "phase"})
    rows = [(frame, "ab"[frame > video], video) for video in range(6) for frame in range(9)]
    write_table(tmp_path / "dev/t/reference.csv", ["frame", "phase", "video"], rows)
    voxtally("split", tmp_path)
    for side in ("dev", "private/test"):
        own = read_csv(tmp_path / side / "t/reference.csv")
        assert (len(own), len({row["video"] for row in own})) == (27, 3)
    voxtally("release", tmp_path)
