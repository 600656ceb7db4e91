"""Tumour detection through the command line, from volumes and from tables."""

import json

import numpy as np
import pytest
from harness import compare, refusal, results, write, write_benchmark, write_nifti

SHAPE = (64, 8, 4)
KIND = ("--kind", "detection")


def bars(*stretches, dtype=np.float32):
    """A volume of bars one voxel thick, each given as (first, end, value[, row])."""
    voxels = np.zeros(SHAPE, dtype)
    for first, end, value, *row in stretches:
        voxels[first:end, row[0] if row else 1, 1] = value
    return voxels


def scans(folder, volumes, **geometry):
    for name, voxels in volumes.items():
        write_nifti(folder / f"{name}.nii.gz", voxels, **geometry)
    return folder


@pytest.fixture
def study(tmp_path):
    """Four lesions of 10, 30, 50 and 10 voxels. By confidence the candidates are a hit, a false
    positive, a hit, and a false positive that touches a lesion with an IoU of 0.08."""
    truth = {
        "a": bars((0, 10, 1), (20, 50, 1)),
        "b": bars((0, 50, 1)),
        "c": bars((0, 10, 1)),
        "d": bars(),
        "e": bars(),
    }
    guess = {
        "a": bars((0, 9, 0.125), (9, 10, 0.875), (20, 40, 0.5)),
        "b": bars((0, 4, 0.25)),
        "c": bars(),
        "d": bars((5, 7, 0.75)),
        "e": bars(),
    }
    return scans(tmp_path / "truth", truth), scans(tmp_path / "guess", guess)


def test_picai_gives_its_expected_values(data):
    expected = json.loads((data / "picai/expected.json").read_text())
    result = compare(data / "picai/reference", data / "picai/prediction", *KIND)
    assert result.value("lesion_ap") == pytest.approx(expected["AP"], abs=1e-9)
    assert result.value("auc") == expected["auroc"]
    for case, lesions in expected["lesion_results"].items():
        false = sum(not is_lesion for is_lesion, _, _ in lesions)
        assert result.case_values()[case, "all", "false_positives"] == false


def test_kits_matches_as_picai_eval_does(data):
    """The figures of picai_eval 1.4.13, given each prediction's labels as one confidence."""
    result = compare(data / "kits/reference", data / "kits/prediction", *KIND)
    assert result.value("lesion_sensitivity") == pytest.approx(48 / 65, abs=1e-9)
    assert result.value("false_positives") == 6 / 24


def test_worked_example(study):
    result = compare(*study, *KIND)
    expected = {
        "lesion_ap": (1 + 2 / 3) / 4,
        "lesion_sensitivity": 2 / 4,
        "false_positives": 2 / 5,
        "froc": (1 / 4 + 6 * 2 / 4) / 7,
        "auc": 3.5 / 6,
        "sensitivity": 2 / 3,
        "specificity": 1 / 2,
        "f1": 4 / 6,
    }
    assert {metric: result.value(metric) for metric in expected} == pytest.approx(expected)


@pytest.mark.parametrize(
    ("option", "metric", "value"),
    [
        ("min_iou=0", "lesion_sensitivity", 3 / 4),
        ("min_iou=0.08", "lesion_sensitivity", 3 / 4),
        ("min_iou=0.7", "lesion_sensitivity", 1 / 4),
        ("min_confidence=0.25", "false_positives", 1 / 5),
        ("threshold=2", "specificity", 1 / 2),
        ("threshold=3", "specificity", 1),
    ],
)
def test_options(study, option, metric, value):
    assert compare(*study, *KIND, "--set", option).value(metric) == pytest.approx(value)


def test_a_second_candidate_on_a_lesion_is_ignored(tmp_path):
    truth = write_nifti(tmp_path / "r.nii", bars((0, 20, 1)))
    guess = write_nifti(tmp_path / "p.nii", bars((0, 5, 0.9), (8, 20, 0.2), (40, 41, 0.5)))
    result = compare(truth, guess, *KIND)
    assert (result.value("false_positives"), result.value("lesion_ap")) == (1, 0.5)


def test_a_reoriented_prediction_gives_the_same_scores(tmp_path):
    guess = bars((0, 9, 0.25), (9, 10, 0.75), (30, 33, 0.5))
    truth = write_nifti(tmp_path / "r.nii", bars((0, 10, 1)))
    affine = np.array([[0, 0, -1, 63], [0, 1, 0, 0], [1, 0, 0, 0], [0, 0, 0, 1.0]])
    turned = write_nifti(tmp_path / "p.nii", guess[::-1].transpose(), affine=affine)
    result = compare(truth, turned, *KIND)
    assert (result.value("false_positives"), result.value("lesion_ap")) == (1, 1)


def strata(result, attribute):
    return {
        row["subgroup"].removeprefix(f"{attribute}="): float(row["value"])
        for row in result.summary
        if row["subgroup"].startswith(f"{attribute}=") and row["class"] == "all"
    }


def test_sensitivity_by_size(study):
    result = compare(*study, *KIND, "--set", "volume_bins_ml=0.03")
    assert strata(result, "lesion_diameter") == {"0-20 mm": 0.5, "20-40 mm": 1, "over 40 mm": 0}
    assert strata(result, "lesion_volume") == pytest.approx({"0-0.03 ml": 2 / 3, "over 0.03 ml": 0})


def test_a_diameter_on_an_edge_is_in_the_bin_below(tmp_path):
    file = write_nifti(tmp_path / "a.nii", bars((0, 26, 1)), spacing=(0.8, 1, 1))
    assert strata(compare(file, file, *KIND), "lesion_diameter") == {"0-20 mm": 1}


def test_locations_from_region_maps(study):
    regions = bars((0, 24, 1), (24, 64, 2), dtype=np.uint8)
    scans(study[0] / "regions", {"a": regions, "b": regions})
    result = compare(*study, *KIND, "--set", "region_names=1=head, 2=tail")
    assert strata(result, "lesion_location") == {"head": 1, "tail": 0.5, "unknown": 0}


def test_locations_and_diameters_from_a_lesion_table(study):
    table = "case_id,i,j,k,location,diameter_mm\na,9,1,1,head,45\nb,0,1,1,head,\n"
    write(study[0] / "lesions.csv", table)
    result = compare(*study, *KIND)
    assert strata(result, "lesion_location") == {"head": 0.5, "unknown": 0.5}
    assert strata(result, "lesion_diameter") == {"0-20 mm": 0, "20-40 mm": 1, "over 40 mm": 0.5}
    write(study[0] / "lesions.csv", table + "a,10,1,1,tail,\nc,64,1,1,tail,\n")
    error = refusal("compare", *study, *KIND)
    assert "(10, 1, 1) is in no lesion" in error
    assert "from 0 to 63" in error


def organs_benchmark(folder, **options):
    classes = [{"name": "liver", "labels": [1]}, {"name": "kidney", "labels": [2, 3]}]
    task = {"id": "t", "kind": "detection", "classes": classes, "options": options}
    truth = bars((0, 9, 1), (9, 14, 2), (14, 20, 3), (30, 40, 2), (50, 60, 4))
    scans(folder / "dev/t/reference", {"a": truth})
    return write_benchmark(folder, task)


def test_classes_from_label_maps(tmp_path):
    guess = scans(tmp_path / "s", {"a": bars((0, 9, 1), (9, 20, 3), (30, 40, 1))})
    result = results("score", organs_benchmark(tmp_path / "b", prediction="labels"), guess)
    assert result.value("lesion_sensitivity", "kidney") == 0.5
    assert result.value("false_positives", "liver") == 1
    assert "cannot hold 2 classes" in refusal("score", organs_benchmark(tmp_path / "b"), guess)


def test_classes_from_a_confidence_map_each(tmp_path):
    benchmark = organs_benchmark(tmp_path / "b")
    scans(tmp_path / "s/a/predictions", {"liver": bars((0, 9, 0.4), (50, 60, 0.6))})
    assert "kidney has 0 files" in refusal("score", benchmark, tmp_path / "s")
    scans(tmp_path / "s/a/predictions", {"Kidney": bars((30, 40, 0.1))})
    result = results("score", benchmark, tmp_path / "s")
    assert result.value("lesion_ap", "liver") == result.value("lesion_ap", "kidney") == 0.5


def test_a_missing_scan_is_an_error_empty_or_the_worst(study):
    (study[1] / "e.nii.gz").unlink()
    refusal("compare", *study, *KIND)
    assert compare(*study, *KIND, "--missing", "empty").value("specificity") == 0.5
    worst = compare(*study, *KIND, "--missing", "worst")
    assert worst.value("specificity") == 0
    assert worst.case_values()["e", "all", "false_positives"] == 32 * 4 * 2


def test_thousands_of_lesions(tmp_path):
    truth, guess = np.zeros((2, 90, 60, 60), np.uint8)
    truth[::3, ::2, ::2] = 1
    guess[:45:3, ::2, ::2] = guess[1::3, ::2, ::2] = 1
    result = compare(
        write_nifti(tmp_path / "r.nii", truth), write_nifti(tmp_path / "p.nii", guess), *KIND
    )
    assert (result.value("lesion_sensitivity"), result.value("false_positives")) == (0.5, 13_500)


COUNTS = """BDMAP ID,number of liver lesion instances,number of pancreatic lesion instances
a,2,0
b,1,1
c,0,0
d,0,0
"""
ANSWERS = """BDMAP_ID,liver tumor volume predicted,liver tumor maximum probability,\
pancreatic tumor volume predicted,pancreatic tumor maximum probability
d,0,0.1,0,0
c,49,0.6,0,0
b,0,0.3,20,0.8
a,50,0.9,0,0
"""


def test_tables_of_scans(tmp_path):
    result = compare(write(tmp_path / "r.csv", COUNTS), write(tmp_path / "p.csv", ANSWERS))
    liver = {
        row["metric"]: float(row["value"]) for row in result.summary if row["class"] == "liver"
    }
    assert liver == {"auc": 0.75, "sensitivity": 0.5, "specificity": 0.5, "f1": 0.5}
    assert result.value("auc") == (0.75 + 1) / 2


def test_each_organ_has_its_own_threshold(tmp_path):
    classes = [{"name": "liver", "threshold": 50}, {"name": "pancreas", "aliases": ["pancreatic"]}]
    task = {"id": "t", "kind": "detection", "classes": classes, "options": {"threshold": 20}}
    write(write_benchmark(tmp_path / "b", task) / "dev/t/reference.csv", COUNTS)
    result = results("score", tmp_path / "b", write(tmp_path / "p.csv", ANSWERS))
    assert result.value("specificity", "liver") == result.value("sensitivity", "pancreas") == 1
    assert result.value("sensitivity", "liver") == 0.5


def test_probabilities_alone_give_auc_alone(tmp_path):
    answers = write(tmp_path / "p.csv", ANSWERS.replace("volume predicted", "note"))
    counts = write(tmp_path / "r.csv", COUNTS)
    assert {row["metric"] for row in compare(counts, answers).summary} == {"auc"}
    assert "liver tumor volume predicted" in refusal("compare", counts, answers, "--metrics", "f1")
    assert "Give volumes" in refusal("compare", counts, answers, "--metrics", "froc")


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("c,49,0.6", "c,49,60", "not a percentage"),
        ("c,49,", "c,-49,", "row 3"),
        ("c,49,", "c,,", "a volume in mm³"),
        ("c,49,", "a,49,", "earlier row"),
        ("pancreatic tumor vol", "pancreas tumor vol", "pancreatic tumor volume predicted"),
        ("a,2,0", "a,0.5,0", "a whole number of lesions"),
    ],
)
def test_a_bad_table_is_refused_with_its_cause(tmp_path, old, new, message):
    counts = write(tmp_path / "r.csv", COUNTS.replace(old, new))
    answers = write(tmp_path / "p.csv", ANSWERS.replace(old, new))
    assert message in refusal("compare", counts, answers)
