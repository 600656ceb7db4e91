"""Names and folders as tools write them. The masks are synthetic, and scored by hand."""

import json

import numpy as np
import pytest
from harness import (
    compare,
    read_csv,
    refusal,
    results,
    voxtally,
    write,
    write_benchmark,
    write_nifti,
)
from PIL import Image

IDS = {"c1": 8, "c2": 6, "c12": 4}
"""The prediction of each case has so many of its reference's eight columns."""


def bar(columns, label=1, top=2):
    pixels = np.zeros((16, 16), np.uint8)
    pixels[top : top + 4, 4 : 4 + columns] = label
    return pixels


def save(path, pixels, *palette):
    path.parent.mkdir(parents=True, exist_ok=True)
    if path.suffix != ".png":
        return write_nifti(path, np.stack([pixels] * 2, axis=2))
    image = Image.fromarray(np.array(palette, np.uint8)[pixels] if palette else pixels)
    image.save(path)
    return path


def sides(root, truth, guess):
    for case, columns in IDS.items():
        save(root / "r" / truth.format(case, case[1:]), bar(8))
        save(root / "p" / guess.format(case, case[1:]), bar(columns))
    return root / "r", root / "p"


def ious(found):
    return sorted(v for (_, k, m), v in found.case_values().items() if (k, m) == ("all", "iou"))


@pytest.mark.parametrize(
    ("truth", "guess"),
    [
        ("{0}_gt.png", "{0}.png"),
        ("{0}.nii.gz", "{0}_0000.nii.gz"),
        ("{0}_label.nii", "pred_{0}.nii.gz"),
        ("{0}_Segmentation.png", "{0}-swinunetr_v2.png"),
        ("label00{1}.nii", "img00{1}.nii"),
        ("segmentation-{1}.nii", "test-segmentation-{1}.nii"),
        ("{1}_manual1.png", "{1}_test.png"),
        ("{0}.nii", "{0}/{0}_trans.nii"),
        ("{0}_seg.nii", "{0}/{0}_0000_out.nii"),
        ("{0}.nii", "{0}_0000/{0}_0000_trans.nii"),
        ("{0}.nii", "{0}/mymodel.nii"),
        ("{0}/segmentation.nii", "{0}_pred.nii"),
        ("{0}/{0}_gt.nii", "{0}.nii"),
        ("{0}.png", "{0}.jpg_mask.png"),
    ],
)
def test_names_are_paired(tmp_path, truth, guess):
    assert ious(compare(*sides(tmp_path, truth, guess))) == [0.5, 0.75, 1]


def test_each_case_gets_its_own_prediction_and_metadata(tmp_path):
    pair = sides(tmp_path, "{0}_gt.png", "{0}_seg.png")
    table = write(tmp_path / "m.csv", "row,id,site\n1,c12,x\n2,c2,y\n3,c1,y\n")
    found = compare(*pair, "--metadata", table, "--by", "site")
    assert "<id>_seg with <id>_gt" in found.stderr
    assert {case: found.case_values()[f"{case}_gt", "1", "iou"] * 8 for case in IDS} == IDS
    assert found.value("iou", subgroup="site=x") == 0.5


@pytest.mark.parametrize(
    ("truth", "guess"),
    [
        ("{0}.png", "{0}_2.png"),
        ("{0}_t1.png", "{0}_t2.png"),
        ("c0{1}_gt.png", "{0}.png"),
        ("train_{1}.png", "test_{1}.png"),
        ("{0}_left_mask.png", "{0}_right.png"),
        ("{0}.png", "{0}b.png"),
    ],
)
def test_other_cases_are_not_paired(tmp_path, truth, guess):
    assert "missing-case" in refusal("compare", *sides(tmp_path, truth, guess))


def test_two_files_for_each_case_are_refused(tmp_path):
    sides(tmp_path, "{0}.png", "{0}_gt.png")
    assert "Both c12_gt and c12_unet" in refusal(
        "compare", *sides(tmp_path, "{0}.png", "{0}_unet.png")
    )


def test_an_absent_case_is_named_after_pairing(tmp_path):
    reference, prediction = sides(tmp_path, "{0}_gt.png", "{0}.png")
    (prediction / "c2.png").unlink()
    assert refusal("compare", reference, prediction).count("missing-case") == 1


def test_every_kind_pairs(tmp_path):
    pair = sides(tmp_path / "d", "{0}_label.nii", "{0}/detection_map.nii")
    assert compare(*pair, "--kind", "detection").value("lesion_ap") == 1
    pair = sides(tmp_path / "v", "v{1}/f1.png", "v{1}_out/f1_dehazed.png")
    assert compare(*pair, "--kind", "restoration").report["tasks"][0]["cases"] == 3
    for name in ("r/v1_gt", "r/v2_gt", "p/v1_tecno", "p/v2_tecno"):
        write(tmp_path / f"{name}.txt", "0\ta\n1\tb\n")
    assert compare(tmp_path / "r", tmp_path / "p").value("accuracy") == 1


def test_rle_meets_files_with_a_suffix(tmp_path):
    for case in ("a1", "a2"):
        save(tmp_path / f"r/{case}_mask.png", bar(2, 255))
    table = write(tmp_path / "p.csv", "id,rle\na1,67 4\na2,67 4 83 4\n")
    assert ious(compare(tmp_path / "r", table)) == [0.5, 1]


def test_a_private_list_pairs_as_scoring_does(tmp_path):
    reference, prediction = sides(tmp_path, "{0}_gt.nii", "{0}/{0}_trans.nii")
    root = tmp_path / "b"
    task = {"id": "t", "kind": "segmentation", "classes": [{"name": "x"}]}
    write_benchmark(root, task, splits=[{"id": "test", "visibility": "private"}])
    (root / "private/test/t").mkdir(parents=True)
    reference.rename(root / "private/test/t/reference")
    voxtally("release", root, "v1")
    assert (
        "<id>_trans with <id>_gt" in voxtally("check", root, prediction, "--split", "test").stderr
    )
    found = results("score", root, prediction, "--split", "test", "--references", root / "private")
    assert found.value("iou") == 0.75


def test_split_divides_metadata_that_drops_the_suffix(tmp_path):
    for case in range(20):
        save(tmp_path / f"dev/t/reference/c{case}_gt.png", np.roll(bar(1 + case % 8), case // 8, 0))
    rows = "".join(f"c{case},p{case // 2}\n" for case in range(20))
    write(tmp_path / "dev/t/metadata.csv", "id,patient\n" + rows)
    splits = [{"id": "dev"}, {"id": "test", "visibility": "private"}]
    task = {"id": "t", "kind": "segmentation", "patient": "patient"}
    voxtally("split", write_benchmark(tmp_path, task, splits=splits), "--share", 0.5)
    for folder in (tmp_path / "dev/t", tmp_path / "private/test/t"):
        listed = {f"{row['id']}_gt.png" for row in read_csv(folder / "metadata.csv")}
        assert listed == {path.name for path in (folder / "reference").iterdir()} != set()


def test_previews_are_passed_over(tmp_path):
    pair = sides(tmp_path, "{0}.nii.gz", "{0}.nii.gz")
    noise = np.random.default_rng(0).integers(0, 255, (16, 16, 3), np.uint8)
    for name in ("r/c1.png", "r/a_overlay.png", "p/c2_axial.png"):
        save(tmp_path / name, noise)
    assert ious(compare(*pair)) == [0.5, 0.75, 1]


def two(columns, first=1, second=2):
    return bar(8, first) + bar(columns, second, top=9)


BLACK, RED, GREEN, BLUE = (0, 0, 0), (250, 50, 83), (36, 179, 83), (51, 221, 255)


def cvat(folder, columns, liver, cyst):
    colours = {"background": BLACK, "liver": liver, "cyst": cyst}
    lines = [f"{name}:{','.join(map(str, colour))}::\n" for name, colour in colours.items()]
    write(folder / "labelmap.txt", "".join(["# label:color_rgb:parts:actions\n", *lines]))
    write(folder / "ImageSets/Segmentation/default.txt", "a\n")
    save(folder / "SegmentationClass/a.png", two(columns), *colours.values())
    save(folder / "SegmentationObject/a.png", two(8), BLACK, RED, RED)
    save(folder / "JPEGImages/a.png", np.random.default_rng(0).integers(0, 255, (16, 16), np.uint8))
    return folder


def test_cvat_exports_meet_by_name(tmp_path):
    found = compare(cvat(tmp_path / "r", 8, RED, GREEN), cvat(tmp_path / "p", 4, BLUE, RED))
    assert (found.value("iou", "liver"), found.value("iou", "cyst")) == (1, 0.5)
    save(tmp_path / "q/a.png", two(6))
    assert compare(tmp_path / "r", tmp_path / "q").value("iou", "cyst") == 0.75


def test_labelme_numbers_each_image_anew(tmp_path):
    def export(folder, pixels, *names):
        save(folder / "label.png", pixels)
        for picture in ("img", "label_viz"):
            save(folder / f"{picture}.png", pixels, RED, GREEN, BLUE)
        write(folder / "label_names.txt", "\n".join(["_background_", *names]))

    for case in ("a1", "a2"):
        export(tmp_path / f"r/{case}_json", two(8), "liver", "cyst")
    export(tmp_path / "p/a1", two(4), "liver", "cyst")
    export(tmp_path / "p/a2", two(4, 2, 1), "cyst", "liver")
    found = compare(tmp_path / "r", tmp_path / "p")
    assert (found.value("iou", "liver"), found.value("iou", "cyst")) == (1, 0.5)


def test_label_studio(tmp_path):
    strokes = [bar(4, 255), np.roll(bar(4, 255), 4, axis=1)]
    for index, stroke in enumerate(strokes):
        save(tmp_path / f"r/task-3-annotation-7-by-1-tag-bile-duct-{index}.png", stroke)
    save(tmp_path / "p/task-3.png", bar(6))
    pair = tmp_path / "r", tmp_path / "p"
    assert "add: --class bile-duct" in refusal("compare", *pair)
    assert compare(*pair, "--class", "bile-duct").value("iou") == 0.75

    for upload, case in (("0a1b2c3d", "c1"), ("99887766", "c2")):
        save(tmp_path / f"u/{upload}-{case}.png", bar(8))
        save(tmp_path / f"q/{case}.png", bar(IDS[case]))
    assert ious(compare(tmp_path / "u", tmp_path / "q")) == [0.75, 1]


def nnunet(root, labels, predicted=(1, 2)):
    """The references leave the last two columns of class 2 unlabelled, with the label 3."""
    write(root / "raw/dataset.json", json.dumps({"labels": labels}))
    for fold, (case, columns) in enumerate(IDS.items()):
        truth = two(8)
        truth[9:13, 10:12] = 3
        save(root / f"raw/labelsTr/{case}.nii.gz", truth)
        save(root / f"raw/imagesTr/{case}_0000.nii.gz", truth + 50)
        folder = root / f"model/fold_{fold}"
        save(folder / f"validation/{case}.nii.gz", two(columns, *predicted))
        save(folder / "progress.png", truth)
        for name in ("checkpoint_final.pth", f"validation/{case}.npz", f"validation/{case}.pkl"):
            write(folder / name, "")
        save(root / f"model/fold_all/validation/{case}.nii.gz", truth)
    return root / "raw/labelsTr", root / "model"


def test_nnunet_regions_ignore_label_and_folds(tmp_path):
    labels = {"background": 0, "whole": [1, 2], "core": 2, "ignore": 3}
    reference, prediction = nnunet(tmp_path, labels)
    for given in (reference, reference.parent):
        found = compare(given, prediction)
        assert found.report["tasks"][0]["classes"] == ["whole", "core"]
        assert found.value("iou", "core") == pytest.approx((1 + 1 + 4 / 6) / 3)
        assert found.value("iou", "whole") == pytest.approx((1 + 1 + 12 / 14) / 3)
        assert "warning" not in found.stderr


def test_nnunet_version_1_against_a_model_that_numbers_otherwise(tmp_path):
    labels = {"0": "background", "1": "liver", "2": "cyst", "3": "vein"}
    reference, prediction = nnunet(tmp_path, labels, predicted=(2, 1))
    own = {"background": 0, "cyst": 1, "Liver": 2}
    write(prediction / "dataset.json", json.dumps({"labels": own}))
    found = compare(reference, prediction)
    assert [found.value("iou", name) for name in ("liver", "vein")] == [1, 0]


def test_a_dataset_json_that_lacks_a_label_of_the_references(tmp_path):
    pair = nnunet(tmp_path, {"background": 0, "liver": 1, "cyst": 2})
    assert "add: --set label_file=ignore" in refusal("compare", *pair)
    ignored = compare(*pair, "--set", "label_file=ignore")
    assert ignored.report["tasks"][0]["classes"] == ["1", "2", "3"]
    assert compare(*pair, "--set", "labels=all").value("iou", "liver") == 1
