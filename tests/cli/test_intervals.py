"""Intervals where the evidence is thin: few patients, no spread, a rare class and calibration."""

import json

import numpy as np
import pytest
from harness import compare, results, voxtally, write_benchmark, write_nifti
from hosted import Diagnoses, ranking_of, read_json, write_probabilities
from hosted import write_table as write_rows
from pytest import approx
from scipy import stats
from statistics_oracle import (
    adjusted,
    case_ids,
    draw_weights,
    ends,
    interval,
    recovered,
    score_of,
    weighted_means,
    write_table,
)


def ranked(folder, metric, **classes):
    write_table(folder / "model" / f"{metric}.csv", **classes)
    return json.loads(voxtally("rank", folder, "--json", "-").stdout)["models"][0]


@pytest.mark.parametrize("metric, highest", [("dice", 1), ("hd95", np.inf)])
def test_eight_scans_get_an_interval_for_each_class_and_their_mean(tmp_path, metric, highest):
    values = np.random.default_rng(0).beta(6, 2, (2, 8)).round(4)
    model = ranked(tmp_path, metric, liver=values[0], spleen=values[1])
    draws = [weighted_means(draw_weights(case_ids(8)), own) for own in values]
    own = [adjusted(values[at].mean(), draws[at], 8, highest) for at in (0, 1)]
    assert ends(score_of(model, metric, "liver")) == approx(own[0])
    assert ends(model["score"]) == approx(recovered([0.5, 0.5], values.mean(axis=1), own, draws))


def test_patients_who_all_agree_leave_room_for_others(tmp_path):
    wilson = stats.binomtest(6, 6).proportion_ci(method="wilson")
    assert ends(ranked(tmp_path / "a", "dice", liver=[1.0] * 6)["score"]) == approx(list(wilson))
    low, high = ends(ranked(tmp_path / "b", "dice", liver=[0.9] * 6)["score"])
    assert [low, high] == approx([0.9 * wilson.low, 1 - 0.1 * wilson.low])
    distance = ranked(tmp_path / "c", "hd95", liver=[1.1] * 6)["score"]
    assert (ends(distance), distance["withheld"]) == ([None, None], "no spread between patients")


def test_a_large_sample_stays_near_the_percentiles(tmp_path):
    values = np.random.default_rng(1).beta(8, 2, 1000).round(4)
    low, high = interval(weighted_means(draw_weights(case_ids(1000)), values))
    found = ends(ranked(tmp_path, "dice", liver=values)["score"])
    assert found == approx([low, high], abs=(high - low) / 20)


def test_a_percentile_needs_59_patients(tmp_path):
    values = np.random.default_rng(2).beta(8, 2, 59)
    few, enough = (
        ranked(tmp_path / str(size), "dice", liver=values[:size])["failures"][-1]["worst_5_percent"]
        for size in (58, 59)
    )
    assert few["withheld"] == "too few patients"
    assert enough["low"] < enough["value"] < enough["high"]


def test_a_class_with_two_positives_has_no_interval_and_widens_the_mean(tmp_path):
    rows = np.arange(200)
    truth = {"common": rows % 2, "rare": (rows < 2) * 1}
    files = (
        write_table(tmp_path / "truth.csv", **truth),
        write_table(
            tmp_path / "scores.csv", **{name: 0.1 + 0.8 * own for name, own in truth.items()}
        ),
    )
    found = compare(*files, "--bootstrap", 200, "--html", tmp_path / "report.html")
    task = found.report["tasks"][0]
    for metric in ("auc", "ap", "f1", "balanced_accuracy"):
        assert score_of(task, metric, "rare")["withheld"] == "too few patients"
        assert score_of(task, metric)["low"] < 0.5
    wilson = stats.binomtest(2, 2).proportion_ci(method="wilson")
    assert ends(score_of(task, "sensitivity", "rare")) == approx(list(wilson))
    assert score_of(task, "specificity", "rare")["low"] > 0.95
    assert "no interval: too few patients" in (tmp_path / "report.html").read_text()


def test_the_terminal_says_why_there_is_no_interval(tmp_path):
    mask = write_nifti(tmp_path / "mask.nii", np.ones((3, 3, 3), np.uint8))
    assert "too few patients" in voxtally("compare", mask, mask).stdout
    write_table(tmp_path / "scores/model/dice.csv", liver=[0.8, 0.9])
    assert "too few patients" in voxtally("rank", tmp_path / "scores").stdout


def test_a_calibration_error_reaches_down_by_its_noise(tmp_path):
    scores = np.random.default_rng(3).random(300).round(3)
    truth = (np.random.default_rng(4).random(300) < 0.7 * scores) * 1
    files = write_table(tmp_path / "t.csv", x=truth), write_table(tmp_path / "s.csv", x=scores)
    score = score_of(compare(*files, "--bootstrap", 500).report["tasks"][0], "ece")
    by_bin = np.eye(10)[np.minimum(scores * 10, 9).astype(int)] * (scores - truth)[:, None] / 300
    sample, draws = by_bin.sum(axis=0), draw_weights(case_ids(300), draws=500) @ by_bin
    low, high = adjusted(abs(sample).sum(), abs(draws).sum(axis=1), 300)
    assert ends(score) == approx([low - abs(draws - sample).sum(axis=1).mean(), high])


def test_a_benchmark_may_keep_plain_percentiles(tmp_path):
    truth, scores = np.arange(8) % 2, np.linspace(0.1, 0.8, 8)
    write_table(tmp_path / "dev/task/reference.csv", x=truth)
    task = {"id": "task", "kind": "classification", "metrics": ["brier"]}
    write_benchmark(tmp_path, task, statistics={"intervals": "percentile"})
    report = results("score", tmp_path, write_table(tmp_path / "s.csv", x=scores)).report
    draws = weighted_means(draw_weights(case_ids(8), "test"), (truth - scores) ** 2)
    assert ends(score_of(report["tasks"][0], "brier")) == approx(interval(draws))


@pytest.mark.parametrize("positives", [1, 4, 9])
def test_a_private_board_says_the_same_of_any_rare_class(tmp_path, positives):
    hosted = Diagnoses(tmp_path)
    labels = {case: int(at < positives) for at, case in enumerate(hosted.labels["test"])}
    write_rows(
        tmp_path / "private/test/diagnosis/reference.csv", ["case_id", "ill"], labels.items()
    )
    hosted.submit("a")
    write_probabilities(tmp_path / "submissions/a/test/diagnosis/p.csv", labels, 0.2)
    (model,) = ranking_of(hosted.build(), "test")["models"]
    del model["score"]["value"]
    assert model["score"] == {"low": None, "high": None, "se": None, "withheld": "too few patients"}
    receipt = read_json(tmp_path / "receipts/test/a.json")
    assert ends(receipt["tasks"][0]["scores"][0]) == [None, None]


def test_dice_pools_by_voxel_count_or_by_volume(tmp_path):
    # Eight voxels are found in the fine scan. In the coarse one, four of eight are missed.
    for case, spacing, found in (("fine", 1, 2), ("coarse", 2, 1)):
        for side, planes in (("r", 2), ("p", found)):
            voxels = np.zeros((4, 4, 4), np.uint8)
            voxels[:planes, :2, :2] = 1
            write_nifti(tmp_path / side / f"{case}.nii", voxels, [spacing] * 3)
    folders = tmp_path / "r", tmp_path / "p"
    voxels = compare(*folders, "--set", "averaging=pooled", "--html", tmp_path / "report.html")
    assert voxels.value("dice") == approx(24 / 28)
    for shown in (voxels.stdout, (tmp_path / "report.html").read_text()):
        assert "whatever their spacing" in shown
    volumes = compare(*folders, "--set", "averaging=pooled_volume", "--metrics", "dice,iou")
    assert (volumes.value("dice"), volumes.value("iou")) == approx((80 / 112, 40 / 72))
