"""Segmentation through `compare` and `score`. Expected values are worked out by hand."""

import math
import zipfile

import numpy as np
import pytest
from harness import compare, refusal, results, voxtally, write, write_benchmark, write_nifti
from PIL import Image

SPACING = (3, 1, 1)
DIAGONAL = math.hypot(32 * 3, 16, 16)


def volume(*boxes):
    """Each box is (label, first slice, end slice), and 8 × 8 voxels across."""
    voxels = np.zeros((32, 16, 16), np.uint8)
    for label, first, end in boxes:
        voxels[first:end, 2:10, 2:10] = label
    return voxels


def write_cases(folder, **cases):
    for name, voxels in cases.items():
        write_nifti(folder / f"{name}.nii.gz", voxels, SPACING)
    return folder


def write_png(path, pixels):
    path.parent.mkdir(parents=True, exist_ok=True)
    Image.fromarray(np.array(pixels, np.uint8)).save(path)


def score(root, classes, **task):
    """Scores root/pred on a benchmark whose references are root/ref."""
    task = {"id": "seg", "kind": "segmentation", "classes": classes} | task
    write_benchmark(root, task | {"data": {"dev": {"reference": "ref"}}})
    return results("score", root, root / "pred", "--bootstrap", 0)


TWO_CLASSES = [{"name": "liver"}, {"name": "spleen"}]


@pytest.fixture
def uneven(tmp_path):
    """Dice of classes 1 and 2: 1 and 1/2 in case a; 1/2 and absent in case b."""
    write_cases(tmp_path / "ref", a=volume((1, 0, 8), (2, 10, 14)), b=volume((1, 0, 2)))
    write_cases(tmp_path / "pred", a=volume((1, 0, 8), (2, 12, 16)), b=volume((1, 1, 3)))
    return tmp_path


@pytest.mark.parametrize(
    ("surface", "hd95", "nsd"),
    [("surfel", 48, 0.9423), ("voxel", 47.85, 0.9579), ("pooled", 0, 0.9579)],
)
def test_conventions_match_their_tools_and_are_named(tmp_path, surface, hd95, nsd):
    predicted = volume((1, 2, 10))
    predicted[24:27, 4:7, 4:7] = 1
    reference = write_cases(tmp_path / "ref", a=volume((1, 2, 10)))
    prediction = write_cases(tmp_path / "pred", a=predicted)
    found = compare(reference, prediction, "--surface", surface, "--tolerance", 1)
    assert found.value("hd95") == pytest.approx(hd95)
    assert round(found.value("nsd"), 4) == nsd
    assert f"surface {surface}" in found.stdout
    assert found.report["tasks"][0]["conventions"]["options"]["surface"] == surface


@pytest.mark.parametrize(
    ("averaging", "dice"),
    [
        ("class_first", (0.75 + 0.5) / 2),
        ("case_first", (0.75 + 0.5) / 2),
        ("pooled", (0.9 + 0.5) / 2),
    ],
)
def test_averaging(uneven, averaging, dice):
    found = compare(uneven / "ref", uneven / "pred", "--set", f"averaging={averaging}")
    assert found.value("dice") == pytest.approx(dice)


def test_class_first_and_case_first_differ(uneven):
    write_cases(uneven / "pred", b=volume((1, 0, 2)))
    pair = uneven / "ref", uneven / "pred"
    assert compare(*pair).value("dice") == 0.75
    assert compare(*pair, "--set", "averaging=case_first").value("dice") == 0.875


def test_one_empty_mask_gets_the_worst_values(tmp_path):
    reference = write_cases(tmp_path / "ref", missed=volume((1, 0, 4)), invented=volume())
    prediction = write_cases(tmp_path / "pred", missed=volume(), invented=volume((1, 0, 1)))
    found = compare(reference, prediction)
    for case in ("missed", "invented"):
        values = {
            metric: v for (c, k, metric), v in found.case_values().items() if (c, k) == (case, "1")
        }
        assert [values[metric] for metric in ("dice", "iou", "nsd")] == [0, 0, 0]
        assert [values[m] for m in ("hd", "hd95", "assd", "masd")] == pytest.approx([DIAGONAL] * 4)
    assert (found.value("missed"), found.row("missed")["n"]) == (1, "1")


@pytest.mark.parametrize(("policy", "dice", "n"), [("skip", 0.5, "1"), ("best", 0.75, "2")])
def test_two_empty_masks_follow_the_policy(uneven, policy, dice, n):
    found = score(uneven, TWO_CLASSES, options={"both_empty": policy})
    assert (found.value("dice", "spleen"), found.row("dice", "spleen")["n"]) == (dice, n)


@pytest.mark.parametrize(("policy", "dice"), [("score", 0.25), ("skip", 0.5)])
def test_a_false_positive_follows_the_policy(uneven, policy, dice):
    write_cases(uneven / "pred", b=volume((1, 1, 3), (2, 20, 21)))
    found = score(uneven, TWO_CLASSES, options={"empty_reference": policy})
    assert found.value("dice", "spleen") == dice
    assert found.report["tasks"][0]["runs"][0]["tallies"]["empty_reference"] == 1


def test_a_class_that_never_occurs_is_undefined(uneven):
    found = score(uneven, [*TWO_CLASSES, {"name": "aorta"}])
    assert (found.value("dice", "aorta"), found.row("dice", "aorta")["n"]) == (None, "0")
    assert found.value("dice") == 0.625


def test_unions_ignored_voxels_and_tolerances(tmp_path):
    write_cases(tmp_path / "ref", a=volume((1, 0, 4), (2, 4, 8), (9, 20, 24)))
    write_cases(tmp_path / "pred", a=volume((1, 0, 5), (2, 5, 8), (1, 20, 24)))
    classes = [
        {"name": "both", "labels": [1, 2]},
        {"name": "strict", "labels": [2], "tolerance_mm": 2.9},
        {"name": "lenient", "labels": [2], "tolerance_mm": 3},
    ]
    found = score(tmp_path, classes, options={"ignore_labels": [9]})
    assert found.value("dice", "both") == 1
    assert found.value("dice", "strict") == pytest.approx(6 / 7)
    assert found.value("nsd", "strict") < found.value("nsd", "lenient") == 1
    assert found.value("reference_ml", "strict") == pytest.approx(4 * 64 * 3 / 1000)
    assert found.value("volume_error_ml", "strict") == pytest.approx(64 * 3 / 1000)


def test_endovis_variants(tmp_path):
    frames = {
        "a": ([1, 1, 0, 0], [1, 0, 2, 0]),
        "b": ([0, 0, 0, 0], [0, 0, 0, 1]),
        "c": ([2, 2, 0, 0], [2, 2, 0, 0]),
        "d": ([0, 0, 0, 0], [0, 0, 0, 0]),
    }
    for name, (truth, predicted) in frames.items():
        write_png(tmp_path / f"ref/{name}.png", [truth] * 2)
        write_png(tmp_path / f"pred/{name}.png", [predicted] * 2)
    found = score(tmp_path, TWO_CLASSES, metrics=["challenge_iou", "frame_iou", "class_iou"])
    assert found.value("challenge_iou") == (0.5 + 1) / 2
    assert found.value("frame_iou") == pytest.approx((0.25 + 0 + 1) / 3)
    assert found.value("class_iou") == (0.25 + 0.5) / 2


def test_instances_match_optimally(tmp_path):
    # Taking the best pair first (Dice 8/14) would leave the others with none.
    write_png(tmp_path / "ref/a.png", [[1] * 7 + [2] * 3 + [0, 0]] * 2)
    write_png(tmp_path / "pred/a.png", [[7] * 3 + [5] * 7 + [0, 9]] * 2)
    found = compare(
        tmp_path / "ref", tmp_path / "pred", "--set", "instances=true", "--tolerance", 9
    )
    assert found.value("instance_dice") == pytest.approx((0.6 + 0.6 + 0) / 3)
    assert found.value("instance_nsd") == pytest.approx(2 / 3)


def test_greys_and_colours_map_to_the_same_classes(tmp_path):
    red, green, white = (255, 114, 114), (170, 255, 0), (255, 255, 255)
    write_png(tmp_path / "ref/a.png", [[21, 21, 31, 255]] * 2)
    write_png(tmp_path / "pred/a.png", [[red, green, green, red], [red, green, green, white]])
    classes = [
        {"name": "liver", "labels": [21], "colours": ["#ff7272"]},
        {"name": "grasper", "labels": [31], "colours": ["#AAFF00"]},
    ]
    found = score(tmp_path, classes, options={"ignore_labels": [255], "ignore_colours": "#ffffff"})
    assert found.value("dice", "liver") == found.value("dice", "grasper") == pytest.approx(2 / 3)


def test_white_and_one_are_the_same_binary_mask(tmp_path):
    write_png(tmp_path / "ref/a.png", [[1, 1, 0]] * 2)
    write_png(tmp_path / "pred/a.png", [[255, 0, 0]] * 2)
    assert compare(tmp_path / "ref", tmp_path / "pred").value("iou", "1") == 0.5


def test_frames_of_several_videos_keep_their_folder(tmp_path):
    for name in ("ref/v1/f0", "ref/v2/f0", "pred/v1/f0"):
        write_png(tmp_path / f"{name}.png", [[1, 1]] * 2)
    write_png(tmp_path / "pred/v2/f0.png", [[1, 0]] * 2)
    values = compare(tmp_path / "ref", tmp_path / "pred").case_values()
    assert (values["v1/f0", "1", "iou"], values["v2/f0", "1", "iou"]) == (1, 0.5)


@pytest.mark.parametrize(("flags", "nsd"), [((), 0.0955), (("--set", "dimensions=3"), 0.9148)])
def test_one_slice_is_a_volume_only_where_declared(tmp_path, flags, nsd):
    squares = np.zeros((2, 32, 32, 1), np.uint8)
    squares[0, 4:20, 4:20] = squares[1, 6:22, 6:22] = 1
    files = [write_nifti(tmp_path / f"{side}.nii", squares[side]) for side in (0, 1)]
    found = compare(*files, "--tolerance", 1, *flags)
    assert round(found.value("nsd"), 4) == nsd
    assert ("single-slice" in found.stderr) == (not flags)


def test_a_file_an_organ_in_a_wrapped_zip(tmp_path):
    for case in ("c1", "c2"):
        write_cases(
            tmp_path / f"ref/{case}/segmentations", liver=volume((1, 0, 4)), aorta=volume((1, 8, 9))
        )
        write_cases(tmp_path / f"ref/{case}", ct=volume((77, 0, 30)))
    write_cases(tmp_path / "out/c1/predictions", Liver=volume((1, 2, 6)), aorta=volume((1, 8, 9)))
    write_cases(tmp_path / "out/c2/predictions", liver=volume((1, 0, 4)), colon=volume((1, 8, 9)))
    with zipfile.ZipFile(tmp_path / "pred.zip", "w") as archive:
        for path in (tmp_path / "out").rglob("*.gz"):
            archive.write(path, path.relative_to(tmp_path))
        archive.writestr("out/plans.json", "{}")
    found = compare(tmp_path / "ref", tmp_path / "pred.zip")
    assert found.report["tasks"][0]["classes"] == ["aorta", "liver"]
    assert (found.value("dice", "liver"), found.value("dice", "aorta")) == (0.75, 0.5)
    assert "no file for aorta" in found.stderr
    assert "colon" in found.stderr
    assert "plans.json" not in found.stderr


def test_a_label_map_meets_organ_files_only_through_declared_classes(uneven):
    (uneven / "ref/b.nii.gz").unlink()
    (uneven / "ref/a.nii.gz").unlink()
    write_cases(uneven / "ref/a", liver=volume((1, 0, 8)), spleen=volume((1, 10, 14)))
    assert "names its classes" in refusal("compare", uneven / "ref", uneven / "pred")
    assert score(uneven, TWO_CLASSES).value("dice") == 0.75


def test_a_folder_a_case_with_one_label_map(uneven):
    write_cases(uneven / "kits/a", segmentation=volume((1, 0, 8), (2, 10, 14)), imaging=volume())
    write_cases(uneven / "kits/b", segmentation=volume((1, 0, 2)), imaging=volume())
    assert compare(uneven / "kits", uneven / "pred").value("dice") == 0.625


def test_a_label_map_of_an_unusual_name_is_not_flattened_into_a_class(tmp_path):
    for case in ("c1", "c2"):
        write_cases(tmp_path / case, expert=volume((1, 0, 4), (2, 4, 8)))
    assert "holds 2 labels" in refusal("compare", tmp_path, tmp_path)


def test_all_problems_are_listed_and_nothing_is_written(tmp_path):
    cube = volume((1, 0, 4))
    reference = write_cases(tmp_path / "ref", absent=cube, cut=cube, turned=cube, fine=cube)
    prediction = write_cases(tmp_path / "pred", cut=cube, turned=cube.T, fine=cube, extra=cube)
    write(prediction / "cut.nii.gz", (prediction / "cut.nii.gz").read_bytes()[:-20])
    old = write(tmp_path / "old.json", "kept")
    messages = refusal("compare", reference, prediction, "--json", old)
    errors = [line for line in messages.splitlines() if line.startswith("error")]
    assert sorted(line.split("case ")[1].split(":")[0] for line in errors) == [
        "absent",
        "cut",
        "turned",
    ]
    assert "extra" in messages
    assert old.read_text() == "kept"


def test_two_files_for_one_case_are_an_error(uneven):
    write_cases(uneven / "pred/again", a=volume())
    assert "duplicate" in refusal("compare", uneven / "ref", uneven / "pred")


@pytest.mark.parametrize(("policy", "spleen"), [("worst", 0.25), ("empty", 0.5)])
def test_a_missing_case_stays_in_the_denominator(uneven, policy, spleen):
    (uneven / "pred/b.nii.gz").unlink()
    found = score(uneven, TWO_CLASSES, missing=policy)
    assert (found.value("dice", "liver"), found.value("dice", "spleen")) == (0.5, spleen)
    assert found.report["tasks"][0]["runs"][0]["tallies"][f"missing_as_{policy}"] == 1


def test_a_broken_reference_is_an_error_under_any_policy(uneven):
    score(uneven, TWO_CLASSES, missing="worst")
    write(uneven / "ref/b.nii.gz", (uneven / "ref/b.nii.gz").read_bytes()[:-9])
    assert "ref/b.nii.gz" in refusal("score", uneven, uneven / "pred")


@pytest.mark.parametrize(
    ("mistake", "hint"),
    [
        (lambda voxels: voxels[::-1], "flipped along axis 0"),
        (lambda voxels: voxels.swapaxes(1, 2), "axes 1 and 2 are transposed"),
        (lambda voxels: np.where(voxels, 3 - voxels, 0), "2 for 1"),
        (lambda voxels: np.where(voxels, voxels + 1, 0), "permuted or shifted"),
    ],
)
def test_hints_name_the_mistake_and_leave_the_score(tmp_path, mistake, hint):
    truth = np.zeros((32, 16, 16), np.uint8)
    truth[1:5, 1:3, 6:9], truth[7:9, 4:6, 10:15] = 1, 2
    write_cases(tmp_path / "ref", a=truth)
    write_cases(tmp_path / "pred", a=mistake(truth))
    found = score(tmp_path, [{"name": "1"}, {"name": "2"}, {"name": "3"}])
    assert hint in found.stderr
    assert found.value("dice") == 0

    private = {"id": "dev", "visibility": "private"}
    task = {"id": "seg", "kind": "segmentation", "data": {"dev": {"reference": "ref"}}}
    write_benchmark(tmp_path, task, splits=[private])
    flags = "--split", "dev", "--references", tmp_path
    assert "hint" not in voxtally("score", tmp_path, tmp_path / "pred", *flags).stderr


def rle_table(path, *rows):
    return write(path, "\n".join(["image_id,class_id,encoded_pixels", *rows]) + "\n")


def test_rle_rows_are_united_only_in_dialects_that_repeat_them(tmp_path):
    reference = write(tmp_path / "ref.csv", "img,runs\na,1 4\n")
    prediction = write(tmp_path / "pred.csv", "img,runs\na,1 1\na,2 2\n")
    flags = reference, prediction, "--shape", "2x3"
    assert compare(*flags, "--set", "rle=relative").value("iou") == 0.75
    assert "duplicate" in refusal("compare", *flags)


def test_cases_named_for_what_they_show_stay_cases(tmp_path):
    folder = write_cases(tmp_path / "all", liver=volume((2, 0, 1)), no_lesion=volume((1, 0, 1)))
    assert compare(tmp_path, folder).report["tasks"][0]["case_ids"] == ["liver", "no_lesion"]


def test_rle_joins_by_id_and_class(tmp_path):
    reference = rle_table(tmp_path / "ref.csv", "a,1,3 1 5 2", "a,2,", "b,1,1 2")
    prediction = rle_table(tmp_path / "pred.csv", "b,1,1 1", "a,1,3 1 5 2")
    found = compare(reference, prediction, "--shape", "2x3")
    assert found.value("iou", "1") == 0.75
    assert found.value("iou", "2") is None
    assert "--shape" in refusal("compare", reference, prediction)


@pytest.mark.parametrize(
    ("encoded", "settings"),
    [
        ("3 1 5 2", ()),
        ("2 1 4 2", ("rle_base=0",)),
        ("2 2 6 1", ("rle_order=row",)),
        ("2 1 1 2", ("rle=relative",)),
        ("2111", ("rle=coco",)),
    ],
)
def test_every_dialect_describes_the_same_picture(tmp_path, encoded, settings):
    write_png(tmp_path / "ref/a.png", [[0, 1, 1], [0, 0, 1]])
    prediction = rle_table(tmp_path / "pred.csv", f"a,1,{encoded}")
    flags = [part for setting in settings for part in ("--set", setting)]
    assert compare(tmp_path / "ref", prediction, *flags).value("dice") == 1


def test_a_column_that_may_be_the_class_is_named(tmp_path):
    table = write(tmp_path / "t.csv", "id,tissue,rle\na,liver,1 2\n")
    assert "whatever tissue says" in compare(table, table, "--shape", "2x3").stderr


def test_bad_rle_names_every_row(tmp_path):
    reference = rle_table(tmp_path / "ref.csv", "a,1,6 1", "b,1,1 1", "c,1,1 1")
    prediction = rle_table(tmp_path / "pred.csv", "a,1,6 2", "b,1,0 1", "c,1,1 2 3")
    messages = refusal("compare", reference, prediction, "--shape", "2x3")
    assert all(f"{row}, case {case}" in messages for row, case in ((2, "a"), (3, "b"), (4, "c")))


@pytest.mark.parametrize(
    ("encoded", "hint"), [("9 3 17 3", "zero-based"), ("10 2 18 2 26 2", "row-major")]
)
def test_rle_hints(tmp_path, encoded, hint):
    reference = rle_table(tmp_path / "ref.csv", "a,1,10 3 18 3")
    prediction = rle_table(tmp_path / "pred.csv", f"a,1,{encoded}")
    assert hint in compare(reference, prediction, "--shape", "8x8").stderr
