"""The command line against the answers that store_answers.py took from other tools."""

import json
from pathlib import Path

import cases
import numpy as np
import pandas as pd
import pytest
from harness import compare, write_nifti
from PIL import Image


def answers_of(tool):
    return json.loads(Path(__file__).with_name(f"{tool}.json").read_text())["answers"]


def table(path, **columns):
    pd.DataFrame(columns).to_csv(path, index=False)
    return path


def coco_counts(mask):
    pixels = mask.ravel("F")
    changes = np.flatnonzero(np.diff(pixels, prepend=False))
    return str(np.diff(changes, prepend=0, append=pixels.size).tolist())


@pytest.mark.parametrize("reference_form", ["string", "counts", "png"])
def test_coco_rle_equals_pycocotools(tmp_path, reference_form):
    answers, pairs = answers_of("pycocotools"), cases.mask_pairs()

    def encoded(name, cells):
        return table(tmp_path / name, image_id=list(answers), encoded_pixels=cells)

    if reference_form == "png":
        reference = tmp_path / "masks"
        reference.mkdir()
        for case, (mask, _) in pairs.items():
            Image.fromarray(mask.astype(np.uint8)).save(reference / f"{case}.png")
    elif reference_form == "counts":
        reference = encoded("r.csv", [coco_counts(pairs[case][0]) for case in answers])
    else:
        reference = encoded("r.csv", [row["reference"] for row in answers.values()])
    prediction = encoded("p.csv", [row["prediction"] for row in answers.values()])
    shape = "{}x{}".format(*cases.MASK_SHAPE)
    found = compare(reference, prediction, "--shape", shape, "--set", "rle=coco").case_values()
    for case, row in answers.items():
        for metric in ("dice", "iou"):
            assert found[case, "1", metric] == pytest.approx(row[metric], abs=1e-9)


@pytest.mark.parametrize("min_iou", ["0", "0.1", "0.3"])
def test_lesion_matching_equals_picai_eval(tmp_path, min_iou):
    pairs = cases.lesion_pairs()
    for case, volumes in pairs.items():
        for side, voxels in zip("rp", volumes, strict=True):
            write_nifti(tmp_path / side / f"{case}.nii", voxels.transpose())
    result = compare(
        tmp_path / "r", tmp_path / "p", "--kind", "detection", "--set", f"min_iou={min_iou}"
    )
    expected, found = answers_of("picai_eval")[min_iou], result.case_values()
    false_positives = expected.pop("false_positives")
    assert [found[case, "all", "false_positives"] for case in pairs] == false_positives
    assert {m: result.value(m) for m in expected} == pytest.approx(expected, abs=1e-9)


@pytest.mark.parametrize("problem", ["multilabel", "multiclass"])
def test_classification_equals_scikit_learn(tmp_path, problem):
    if problem == "multilabel":
        truth, scores, primary = cases.multilabel()
        columns = {"primary": primary} | {str(k): own for k, own in enumerate(truth.T)}
    else:
        truth, scores = cases.multiclass()
        columns = {"label": truth}
    ids = [f"c{index}" for index in range(len(truth))]
    probabilities = {f"prob_{k}": own for k, own in enumerate(scores.T)}
    result = compare(
        table(tmp_path / "r.csv", case_id=ids, **columns),
        table(tmp_path / "p.csv", case_id=ids, **probabilities),
        *("--set", "calibration_bins=7"),
    )
    expected = {
        (name, metric): value
        for name, own in answers_of("scikit-learn")[problem].items()
        for metric, value in own.items()
    }
    found = {(row["class"], row["metric"]): float(row["value"]) for row in result.summary}
    assert found == pytest.approx(expected, abs=1e-9)
