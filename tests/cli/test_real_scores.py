"""Real segmentations and a real classifier, against the values of other tools."""

import json

import pytest
from harness import compare, read_csv

METRICS = ("dice", "iou", "nsd", "hd", "hd95", "assd", "masd")


@pytest.mark.parametrize("surface", ["surfel", "voxel", "pooled"])
@pytest.mark.parametrize("name", ["word", "kits", "totalsegmentator"])
def test_segmentations(data, name, surface):
    folder = data / name
    found = compare(folder / "reference", folder / "prediction", "--surface", surface).case_values()
    rows = [row for row in read_csv(folder / "expected.csv") if row["surface"] == surface]
    expected = {(r["case"], r["class"], m): float(r[m]) for r in rows for m in METRICS if r[m]}
    assert {key: found[key] for key in expected} == pytest.approx(expected, abs=1e-6)
    scored = {key[:2] for key, value in found.items() if value is not None and key[1] != "all"}
    assert scored == {key[:2] for key in expected}


def test_volumes_of_organ_files(data):
    folder = data / "totalsegmentator/per-organ"
    published = json.loads((folder / "statistics.json").read_text())
    found = compare(folder, folder, "--metrics", "dice,prediction_ml").case_values()
    volumes = {name: found["scan", name, "prediction_ml"] or 0 for name in published}
    expected = {name: organ["volume"] / 1000 for name, organ in published.items()}
    assert volumes == pytest.approx(expected, abs=1e-6)


def test_chest_radiographs(data):
    folder = data / "chexnet"
    found = compare(folder / "reference.csv", folder / "prediction.csv")
    rows = [row for row in read_csv(folder / "expected.csv") if row["subgroup"] == "all"]
    expected = {row["metric"]: float(row["value"]) for row in rows}
    assert {metric: found.value(metric) for metric in expected} == pytest.approx(expected, abs=1e-6)
    published = {row["label"]: float(row["auc"]) for row in read_csv(folder / "published-auc.csv")}
    assert {name: found.value("auc", name) for name in published} == pytest.approx(
        published, abs=1e-6
    )


def test_relative_rle_scores_one_against_itself(data):
    table = data / "siim/train-rle.csv"
    flags = "--shape", "1024x1024", "--metrics", "dice"
    found = compare(table, table, *flags, "--set", "rle=relative")
    rows = [list(row.values()) for row in read_csv(table)]
    assert found.value("dice") == 1
    assert int(found.row("dice")["n"]) == len({name for name, runs in rows if runs.strip() != "-1"})
