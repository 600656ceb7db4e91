"""Intervals, runs, subgroups and shift against NumPy, SciPy and scikit-learn."""

import json
import shutil

import numpy as np
import pandas as pd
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
from pytest import approx
from scipy import stats
from sklearn.metrics import roc_auc_score
from statistics_oracle import (
    adjusted,
    case_ids,
    draw_weights,
    ends,
    holm,
    recovered,
    score_of,
    weighted_means,
    write_table,
)

CASES = 120


@pytest.fixture
def study(tmp_path):
    """A classifier that is worse at site z, on patients with several cases."""
    random = np.random.default_rng(4)
    cases = pd.DataFrame({"patient": random.integers(0, 50, CASES)})
    cases["site"] = random.choice(list("xyz"), 50)[cases["patient"]]
    cases["age"] = random.integers(20, 80, 50)[cases["patient"]]
    cases["truth"] = random.integers(0, 2, CASES)
    signal = np.where(cases["site"] == "z", 0, 0.3) * cases["truth"]
    cases["score"] = (random.uniform(0, 0.7, CASES) + signal).round(2)
    write_table(tmp_path / "truth.csv", finding=cases["truth"])
    write_table(tmp_path / "scores.csv", finding=cases["score"])
    write_table(tmp_path / "cases.csv", **cases[["patient", "site", "age"]])
    return cases


def analysed(folder, *flags, draws=200):
    files = folder / "truth.csv", folder / "scores.csv", "--metadata", folder / "cases.csv"
    chosen = "--metrics", "auc,sensitivity,brier", "--bootstrap", draws
    return compare(*files, *chosen, *flags).report["tasks"][0]


@pytest.mark.parametrize("draws", [5, 16, 200])
def test_a_single_patient_has_no_interval(study, tmp_path, draws):
    write_table(tmp_path / "cases.csv", patient=np.zeros(CASES, int))
    task = analysed(tmp_path, "--patient", "patient", draws=draws)
    expected = {
        "auc": roc_auc_score(study["truth"], study["score"]),
        "brier": ((study["truth"] - study["score"]) ** 2).mean(),
    }
    for metric, value in expected.items():
        score = next(one for one in task["scores"] if one["metric"] == metric)
        assert score["value"] == approx(value, rel=1e-9)
        assert [score["low"], score["high"], score["se"]] == [None] * 3
        assert score["withheld"] == "too few patients"
        assert "undefined_draws" not in score


def write_manifest(folder):
    names = {"team": folder.name, "model": folder.name}
    write(
        folder / "submission.json",
        json.dumps({"format": "voxtally-submission", "version": 1} | names),
    )


def auc_draws(truth, score, weights):
    """By comparing every positive with every negative."""
    positive, score = np.asarray(truth) == 1, np.asarray(score)
    ordered = (np.sign(score[positive, None] - score[~positive]) + 1) / 2
    hits, alarms = weights[:, positive], weights[:, ~positive]
    return (hits @ ordered * alarms).sum(axis=1) / (hits.sum(axis=1) * alarms.sum(axis=1))


def test_intervals_and_gaps_come_from_numpys_patient_draws(tmp_path, study):
    task = analysed(tmp_path, "--patient", "patient", "--by", "site", "--dataset", "näme")
    weights = draw_weights(study["patient"], "näme", 200)
    inside = (study["site"] == "z").to_numpy()
    errors = ((study["truth"] - study["score"]) ** 2).to_numpy()
    ill = (study["truth"] == 1).to_numpy()

    def scored(metric, members):
        """The value, interval and draws. AUC rests on the rarer outcome, and Brier reaches 2."""
        both = np.vstack([np.ones(CASES), weights]) * members
        if metric == "auc":
            values, highest = auc_draws(study["truth"], study["score"], both), 1
            patients = min(study["patient"][members & side].nunique() for side in (ill, ~ill))
        else:
            values, highest = weighted_means(both, errors), 2
            patients = study["patient"][members].nunique()
        return values[0], adjusted(values[0], values[1:], patients, highest), values[1:]

    for metric in ("auc", "brier"):
        assert ends(score_of(task, metric)) == approx(scored(metric, np.ones(CASES, bool))[1])
        group = score_of(task, metric, subgroup="site=z")
        own, rest = scored(metric, inside), scored(metric, ~inside)
        assert ends(group) == approx(own[1])
        assert group["se"] == approx(own[2].std(ddof=1))
        assert ends(group["gap"]) == approx(recovered([1, -1], *zip(own, rest, strict=True)))
        assert group["gap"]["test"] == "bootstrap"
        assert (group["n"], group["patients"]) == (inside.sum(), study["patient"][inside].nunique())
    positives = study["patient"][inside & (study["truth"] == 1)].nunique()
    assert score_of(task, "auc", subgroup="site=z")["positives"] == positives
    assert "interval" not in score_of(task, "sensitivity")
    assert task["worst_groups"][0]["subgroup"] == "site=z"


def test_a_bootstrap_gap_is_tested_by_students_t(tmp_path, study):
    task = analysed(tmp_path, "--patient", "patient", "--by", "site")
    weights = draw_weights(study["patient"], draws=200)
    errors = ((study["truth"] - study["score"]) ** 2).to_numpy()
    for site in "xyz":
        inside = (study["site"] == site).to_numpy()
        sizes = np.array([study["patient"][side].nunique() for side in (inside, ~inside)])
        gaps = weighted_means(weights * inside, errors) - weighted_means(weights * ~inside, errors)
        if_alike = weighted_means(weights, errors).std(ddof=1) * sizes.sum() / np.sqrt(sizes.prod())
        se = max(gaps.std(ddof=1), if_alike) * np.sqrt(sizes.min() / (sizes.min() - 1))
        t = abs(errors[inside].mean() - errors[~inside].mean()) / se
        gap = score_of(task, "brier", subgroup=f"site={site}")["gap"]
        assert gap["p"] == approx(2 * stats.t.sf(t, sizes.min() - 1))


def test_shares_of_independent_cases_get_wilson_and_fisher(tmp_path, study):
    task = analysed(tmp_path, "--by", "site", "--patient", "none")
    positives = study[study["truth"] == 1]
    counts = pd.crosstab(positives["site"], positives["score"] >= 0.5)
    p_values = [
        stats.fisher_exact([row, counts.sum() - row]).pvalue for _, row in counts.iterrows()
    ]
    for (site, row), p_holm in zip(counts.iterrows(), holm(p_values), strict=True):
        group = score_of(task, "sensitivity", subgroup=f"site={site}")
        wilson = stats.binomtest(row[True], row.sum()).proportion_ci(method="wilson")
        assert ends(group) == approx(list(wilson))
        assert (group["gap"]["test"], group["gap"]["p_holm"]) == ("fisher", approx(p_holm))


def test_all_crossings_are_one_family(tmp_path, study):
    flags = "--patient", "none", "--by", "age:50", "--by", "site*age", "--by", "age*site"
    task = analysed(tmp_path, *flags)
    gaps = [
        s["gap"]
        for s in task["scores"]
        if "&" in s["subgroup"] and (s["metric"], s["class"]) == ("brier", "all")
    ]
    assert len(gaps) == 12
    assert [gap["p_holm"] for gap in gaps] == approx(list(holm([gap["p"] for gap in gaps])))
    young = (study["site"] == "x") & (study["age"] < 50)
    assert score_of(task, "brier", subgroup="site=x & age=<50")["n"] == young.sum()


def test_undefined_draws_are_counted(tmp_path):
    truth = write_table(tmp_path / "truth.csv", finding=[1] + [0] * 9)
    scores = write_table(tmp_path / "scores.csv", finding=np.linspace(0.5, 0.1, 10))
    task = compare(truth, scores, "--bootstrap", 2000).report["tasks"][0]
    without_positive = (draw_weights(case_ids(10))[:, 0] == 0).sum()
    assert score_of(task, "auc")["undefined_draws"] == without_positive


def test_too_few_runs_are_pointed_out(tmp_path, study):
    write_table(tmp_path / "dev/task/reference.csv", finding=study["truth"])
    write_benchmark(
        tmp_path,
        {"id": "task", "kind": "classification"},
        splits=[{"id": "dev"}],
        statistics={"runs": 3, "draws": 0},
    )
    done = voxtally("score", tmp_path, tmp_path / "scores.csv")
    assert "Found 1 run; the benchmark asks for 3." in done.stderr


def test_threads_do_not_change_the_report(tmp_path, study):
    flags = "--patient", "patient", "--by", "site"
    one, many = (analysed(tmp_path, *flags, "--threads", n, draws=2000) for n in (1, 7))
    assert one == many


def test_text_in_a_binned_column_is_refused(tmp_path, study):
    files = tmp_path / "truth.csv", tmp_path / "scores.csv", "--metadata", tmp_path / "cases.csv"
    assert "'site' is binned, but holds 'x'" in refusal("compare", *files, "--by", "site:1,2")


def test_a_board_tests_auc_by_paired_draws_and_shows_shift(tmp_path, study):
    blurred = (study["score"] + np.random.default_rng(5).uniform(0, 1, CASES)) / 2
    models = {"sharp": study["score"], "blurred": blurred}
    sizes = {"dev": CASES, "outside": 60}
    for split, size in sizes.items():
        write_table(tmp_path / split / "task/reference.csv", finding=study["truth"][:size])
        for model, scores in models.items():
            folder = tmp_path / "submissions" / model
            write_table(folder / split / "task/scores.csv", finding=scores[:size])
            write_manifest(folder)
    task = {"id": "task", "kind": "classification", "metrics": ["auc"]}
    splits = [{"id": "dev"}, {"id": "outside", "role": "outside", "visibility": "public"}]
    voxtally(
        "leaderboard", write_benchmark(tmp_path, task, splits=splits, statistics={"draws": 200})
    )
    board = json.loads((tmp_path / "leaderboard.json").read_text())

    def draws(model, size=CASES):
        weights = draw_weights(case_ids(size), "test", 200)
        return auc_draws(study["truth"][:size], models[model][:size], weights)

    ranking = board["splits"][0]["boards"][0]["tasks"][0]
    assert [model["id"] for model in ranking["models"]] == list(models)
    lead = np.subtract(*(roc_auc_score(study["truth"], scores) for scores in models.values()))
    se = (draws("sharp") - draws("blurred")).std(ddof=1) * np.sqrt(CASES / (CASES - 1))
    assert ranking["pairs"]["p_holm"][1] == approx(2 * stats.t.sf(lead / se, CASES - 1), rel=1e-4)

    (shift,) = (model for model in board["shifts"][0]["models"] if model["id"] == "sharp")
    parts = []
    for size, own in ((60, draws("sharp", 60)[::-1]), (CASES, draws("sharp"))):
        truth = study["truth"][:size]
        value = roc_auc_score(truth, study["score"][:size])
        parts.append((value, adjusted(value, own, truth.value_counts().min()), own))
    change = recovered([1, -1], *zip(*parts, strict=True))
    assert ends(shift["classes"][-1]["change"]) == approx(change)


def test_one_small_task_does_not_tie_a_whole_category(tmp_path):
    random = np.random.default_rng(6)
    tasks = []
    for index, size in enumerate([4, 12, 12, 12, 12]):
        task = f"task{index}"
        tasks.append({"id": task, "kind": "classification", "metrics": ["brier"], "dataset": task})
        write_table(tmp_path / "dev" / task / "reference.csv", finding=np.arange(size) % 2)
        for model, error in {"good": 0.1, "poor": 0.4}.items():
            scores = abs(np.arange(size) % 2 - error - random.uniform(0, 0.1, size))
            write_table(tmp_path / "submissions" / model / task / "scores.csv", finding=scores)
            write_manifest(tmp_path / "submissions" / model)
    voxtally("leaderboard", write_benchmark(tmp_path, *tasks, splits=[{"id": "dev"}], overall=True))
    board = json.loads((tmp_path / "leaderboard.json").read_text())["splits"][0]["boards"][0]
    standings = [(model["id"], model["tied_with_leader"]) for model in board["overall"]["models"]]
    assert standings == [("good", True), ("poor", False)]


def test_lesion_sizes_are_subgroups_with_bootstrap_gaps(tmp_path):
    # Each scan has two small lesions and a large one. The large one is always found.
    found_small = np.arange(12) % 3
    for case, count in zip(case_ids(12), found_small, strict=True):
        reference = np.zeros((12, 6, 6), np.uint8)
        reference[0, 0, 0] = reference[2, 0, 0] = reference[5:11] = 1
        prediction = reference.astype(np.float32)
        prediction[2 * count : 4] = 0
        write_nifti(tmp_path / f"reference/{case}.nii.gz", reference, (10, 10, 10))
        write_nifti(tmp_path / f"prediction/{case}.nii.gz", prediction * 0.9, (10, 10, 10))
    flags = "--kind", "detection", "--bootstrap", 200
    task = compare(tmp_path / "reference", tmp_path / "prediction", *flags).report["tasks"][0]
    groups = (group for group in task["subgroups"] if group["of"] == "items" and group["cases"])
    small, large = (score_of(task, "lesion_sensitivity", subgroup=group["id"]) for group in groups)
    assert (small["value"], large["value"]) == (0.5, 1)
    draws = weighted_means(draw_weights(case_ids(12), draws=200), found_small / 2)
    low, high = adjusted(0.5, draws, 12)
    perfect = stats.binomtest(12, 12).proportion_ci(method="wilson").low
    assert ends(small["gap"]) == approx([low - 1, np.hypot(high - 0.5, 1 - perfect) - 0.5])
    assert small["gap"]["p_holm"] < 0.05


def test_slices_reproduce_ultrabenchs_error_bars(tmp_path, data):
    folder = data / "slices"
    shared = {"dataset": "slices", "patient": "patient"}
    tasks = [
        {
            "id": "segmentation",
            "kind": "segmentation",
            "metrics": ["dice"],
            "missing": "empty",
            "options": {"shape": [256, 256], "averaging": "case_first"},
        }
        | shared,
        {"id": "classification", "kind": "classification", "metrics": ["f1"]} | shared,
    ]
    for task in ("segmentation", "classification"):
        write(tmp_path / "dev" / task / "metadata.csv", (folder / "patients.csv").read_bytes())
        shutil.copy(folder / f"reference/{task}.csv", tmp_path / "dev" / task / "reference.csv")
    both = {"id": "both", "tasks": ["segmentation", "classification"]}
    fields = {"splits": [{"id": "dev"}], "categories": [both], "overall": True}
    write_benchmark(
        tmp_path,
        *tasks,
        **fields,
        statistics={"runs": 5, "numeric_ids": True, "intervals": "percentile"},
    )
    report = results("score", tmp_path, folder / "submission").report
    found = {task["id"]: score_of(task, task["metrics"][0]["id"]) for task in report["tasks"]}
    found["both"] = report["categories"][0]
    assert report["overall"]["runs"] == found["both"]["runs"]

    expected = pd.read_csv(folder / "expected.csv", index_col="score")
    assert set(expected.index) == set(found)
    for name, row in expected.iterrows():
        score, runs = found[name], found[name]["runs"]
        columns = [score["value"], runs["sd"], score["se"], runs["se"], *runs["values"]]
        assert columns == approx(list(row), abs=1e-7)
        student = stats.t.interval(0.95, 4, row["mean"], row["sigma_run"] / np.sqrt(5))
        assert ends(runs) == approx(list(student), abs=1e-7)


def test_chexnet_subgroups(data):
    folder = data / "chexnet"
    flags = "--patient", "Patient ID", "--by", "Patient Gender", "--by", "View Position"
    files = folder / "reference.csv", folder / "prediction.csv"
    found = compare(*files, "--metadata", folder / "metadata.csv", *flags, "--bootstrap", 100)
    expected = read_csv(folder / "expected.csv")
    assert len(expected) == 30
    for row in expected:
        own = found.row(row["metric"], subgroup=row["subgroup"])
        assert float(own["value"]) == approx(float(row["value"]), abs=1e-9)
        assert float(own["low"]) < float(own["value"]) < float(own["high"])
        assert own["n"] == row["cases"]


def test_a_table_of_several_blocks_gives_numpys_intervals(tmp_path):
    random = np.random.default_rng(3)
    count = 70_000
    ids = [f"c{row:05}" for row in range(count)]
    truth, score = random.integers(0, 2, count), random.random(count).round(4)
    late = np.arange(count) >= 30_000
    tables = {"r.csv": {"x": truth}, "p.csv": {"x": score}, "m.csv": {"late": late}}
    for name, columns in tables.items():
        pd.DataFrame(columns, ids).to_csv(tmp_path / name, index_label="id")
    flags = "--metadata", tmp_path / "m.csv", "--by", "late", "--metrics", "brier,ece"
    found = compare(tmp_path / "r.csv", tmp_path / "p.csv", *flags, "--bootstrap", 20)
    picks = np.random.default_rng([20260906, 0]).integers(0, count, (20, count))
    weights = np.array([np.bincount(row, minlength=count) for row in picks])
    for subgroup, members in (("all", np.ones(count, bool)), ("late=True", late)):
        own, errors = weights[:, members], (score - truth)[members]
        row = found.row("brier", subgroup=subgroup)
        expected = adjusted(np.mean(errors**2), own @ errors**2 / own.sum(axis=1), len(errors), 2)
        assert [float(row["low"]), float(row["high"])] == pytest.approx(expected, abs=1e-9)
        gaps = np.bincount(np.minimum(score[members] * 10, 9).astype(int), errors)
        assert found.value("ece", subgroup=subgroup) == pytest.approx(abs(gaps).sum() / len(errors))
