"""Runs voxtally on synthetic trials whose truth is known, and counts how often it is wrong.

A trial has a study of 100 patients, with four equally good models and subgroups that have no
effect. Beside it are the hard cases for an interval: few patients, a rare class and calibration.
"""

import argparse
import json
import math
import os
import subprocess
import sys
import tempfile
from collections.abc import Iterable, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path
from statistics import NormalDist
from typing import Any

import numpy as np
from numpy.typing import NDArray

BINARY = Path(__file__).resolve().parents[1] / "build/native/bin/voxtally"
FULL_TRIALS = 2000
PATIENTS = 100
MODELS = ("a", "b", "c", "d")
# Per-case Dice is the logistic of this plus a standard normal, so it is skewed, as real Dice is.
DICE_LOGIT = 1.5
# The distance between the logits of positives and negatives, in standard deviations.
SEPARATION = 1.2
FEW_PATIENTS = (3, 5, 10, 30)
# The share of patients whose organ is missed altogether, in the class that has such failures.
MISSED = 0.1
# The positives of each finding, among 200 cases.
POSITIVES = (3, 5, 10, 100)

Floats = NDArray[np.float64]
# For each check, whether the interval held the truth or the test raised an alarm.
Outcomes = dict[str, bool]


def logistic(logit: Floats) -> Floats:
    return 1 / (1 + np.exp(-logit))


def true_dice() -> float:
    points, weights = np.polynomial.hermite_e.hermegauss(60)
    return float(weights @ logistic(DICE_LOGIT + points) / weights.sum())


TRUTH = {
    "dice": true_dice(),
    "auc": NormalDist().cdf(SEPARATION / math.sqrt(2)),
    "sensitivity": NormalDist().cdf(SEPARATION / 2),
}


@dataclass
class Cohort:
    random: np.random.Generator
    patient_of_case: NDArray[np.int64]

    def by_patient(self, values: NDArray[Any]) -> NDArray[Any]:
        return values[self.patient_of_case]

    def noise(self) -> Floats:
        """Standard normal, of which half the variance belongs to the patient."""
        own = self.random.normal(size=len(self.patient_of_case))
        return (own + self.by_patient(self.random.normal(size=PATIENTS))) / math.sqrt(2)

    def model_noises(self) -> list[Floats]:
        """Standard normal, of which half the variance is common to the models."""
        common = self.noise()
        return [(common + self.noise()) / math.sqrt(2) for _ in MODELS]


def write_table(path: Path, **columns: Iterable[Any]) -> None:
    rows = zip(*columns.values(), strict=True)
    lines = [f"c{case}," + ",".join(map(str, row)) for case, row in enumerate(rows)]
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text("\n".join([",".join(["case_id", *columns]), *lines]) + "\n")


def write_metadata(path: Path, cohort: Cohort) -> None:
    write_table(
        path,
        patient=cohort.patient_of_case,
        sex=cohort.by_patient(cohort.random.choice(["F", "M"], PATIENTS)),
        site=cohort.by_patient(
            cohort.random.choice(list("wxyz"), PATIENTS, p=[0.4, 0.3, 0.2, 0.1])
        ),
    )


def run(binary: Path, *arguments: str | Path) -> str:
    done = subprocess.run([binary, *arguments, "--threads", "1"], capture_output=True, text=True)
    if done.returncode != 0:
        raise RuntimeError(done.stderr)
    return done.stdout


def any_alarm(p_values: Iterable[float | None]) -> bool:
    return any(p is not None and p < 0.05 for p in p_values)


def judge(ranking: dict[str, Any]) -> Outcomes:
    """Of model a, which is no likelier to lead than any other."""
    (model,) = (model for model in ranking["models"] if model["id"] == "a")
    attribute = {group["id"]: group["attribute"] for group in ranking["subgroups"]}
    first = ranking["metric"]
    outcomes = {
        f"alarm: any pair of models, {first}": any_alarm(ranking["pairs"]["p_holm"]),
        f"alarm: worst group, {first}": any_alarm(g["p_holm"] for g in model["worst_groups"]),
    }
    for metric in (info["id"] for info in ranking["metrics"]):
        whole, *groups = (
            s for s in model["scores"] if (s["metric"], s["class"]) == (metric, "all")
        )
        outcomes[f"cover: {metric}"] = whole["low"] <= TRUTH[metric] <= whole["high"]
        for name in dict.fromkeys(attribute.values()):
            p_values = (s["gap"]["p_holm"] for s in groups if attribute[s["subgroup"]] == name)
            outcomes[f"alarm: any group by {name}, {metric}"] = any_alarm(p_values)
    return outcomes


def dice_trial(binary: Path, folder: Path, cohort: Cohort) -> Outcomes:
    for model, noise in zip(MODELS, cohort.model_noises(), strict=True):
        write_table(folder / "scores" / model / "dice.csv", organ=logistic(DICE_LOGIT + noise))
    write_metadata(folder / "metadata.csv", cohort)
    flags = ["--patient", "patient", "--by", "sex", "--by", "site", "--by", "sex*site"]
    metadata = folder / "metadata.csv"
    ranking = run(binary, "rank", folder / "scores", "--metadata", metadata, *flags, "--json", "-")
    return judge(json.loads(ranking))


def auc_trial(binary: Path, folder: Path, cohort: Cohort) -> Outcomes:
    labels = (cohort.noise() > 0).astype(int)
    write_table(folder / "dev/task/reference.csv", finding=labels)
    write_metadata(folder / "dev/task/metadata.csv", cohort)
    for model, noise in zip(MODELS, cohort.model_noises(), strict=True):
        confidence = logistic(SEPARATION * (labels - 0.5) + noise)
        write_table(folder / "submissions" / model / "task/scores.csv", finding=confidence)
        manifest = {"format": "voxtally-submission", "version": 1, "team": model, "model": model}
        (folder / "submissions" / model / "submission.json").write_text(json.dumps(manifest))
    task = {
        "id": "task",
        "kind": "classification",
        "metrics": ["auc", "sensitivity"],
        "patient": "patient",
        "subgroups": [{"column": "sex"}, {"column": "site"}, {"cross": ["sex", "site"]}],
    }
    definition = {"format": "voxtally-benchmark", "version": 1, "id": "trial", "tasks": [task]}
    (folder / "benchmark.json").write_text(json.dumps(definition | {"splits": [{"id": "dev"}]}))
    run(binary, "leaderboard", folder)
    board = json.loads((folder / "leaderboard.json").read_text())
    return judge(board["splits"][0]["boards"][0]["tasks"][0])


def holds(score: dict[str, Any], truth: float) -> bool:
    """An interval that is withheld counts as a miss, since all these studies should get one."""
    return score["low"] is not None and score["low"] <= truth <= score["high"]


def few_patients_trial(binary: Path, folder: Path, random: np.random.Generator) -> Outcomes:
    """Each size is a site of one table, so that one run gives all of their intervals."""
    size = np.repeat(FEW_PATIENTS, FEW_PATIENTS)
    plain, failing = logistic(DICE_LOGIT + random.normal(size=(2, len(size))))
    failing *= random.random(len(size)) >= MISSED
    write_table(folder / "scores/a/dice.csv", plain=plain, failing=failing)
    write_table(folder / "scores/a/hd95.csv", plain=random.lognormal(1, 0.75, len(size)))
    write_table(folder / "metadata.csv", size=size)
    flags: list[str | Path] = ["--metadata", folder / "metadata.csv", "--by", "size", "--json", "-"]
    (model,) = json.loads(run(binary, "rank", folder / "scores", *flags))["models"]
    truths = {
        ("dice", "plain"): ("dice", TRUTH["dice"]),
        ("dice", "failing"): ("dice with misses", TRUTH["dice"] * (1 - MISSED)),
        ("dice", "all"): ("dice over both classes", TRUTH["dice"] * (1 - MISSED / 2)),
        ("hd95", "plain"): ("hd95", math.exp(1 + 0.75**2 / 2)),
    }
    outcomes = {}
    for score in model["scores"]:
        if score["subgroup"] == "all" or (score["metric"], score["class"]) not in truths:
            continue
        name, truth = truths[score["metric"], score["class"]]
        outcomes[f"few: {name}, {score['patients']:2} patients"] = holds(score, truth)
        if name == "dice":
            outcomes[f"few: gap in dice, {score['patients']:2} patients"] = holds(score["gap"], 0)
    return outcomes


def compare_findings(
    binary: Path, folder: Path, labels: dict[str, Any], scores: dict[str, Any], metrics: str
) -> list[dict[str, Any]]:
    files = folder / "reference.csv", folder / "scores.csv"
    write_table(files[0], **{name: column.astype(int) for name, column in labels.items()})
    write_table(files[1], **scores)
    report = json.loads(run(binary, "compare", *files, "--metrics", metrics, "--json", "-"))
    return list(report["tasks"][0]["scores"])


def rare_class_trial(binary: Path, folder: Path, random: np.random.Generator) -> Outcomes:
    labels = {f"finding{count}": random.permutation(200) < count for count in POSITIVES}
    scores = {
        name: logistic(SEPARATION * (own - 0.5) + random.normal(size=200))
        for name, own in labels.items()
    }
    truths = TRUTH | {"balanced_accuracy": TRUTH["sensitivity"]}
    outcomes = {}
    for score in compare_findings(
        binary, folder, labels, scores, "auc,sensitivity,balanced_accuracy"
    ):
        count = score["class"].removeprefix("finding")
        of = "mean over findings" if count == "all" else f"{count:>3} positives"
        outcomes[f"rare: {score['metric']}, {of}"] = holds(score, truths[score["metric"]])
    return outcomes


def calibration_trial(binary: Path, folder: Path, random: np.random.Generator) -> Outcomes:
    """A finding is as likely as the model says, or four fifths as likely, in every bin."""
    factors = {"calibrated": 1.0, "overconfident": 0.8}
    scores = {name: random.random(200) for name in factors}
    labels = {name: random.random(200) < factors[name] * scores[name] for name in factors}
    truths = {"calibrated": 0.0, "overconfident": 0.1, "all": 0.05}
    return {
        f"calibration: ece, {score['class']}": holds(score, truths[score["class"]])
        for score in compare_findings(binary, folder, labels, scores, "ece")
    }


def trial(binary: Path, seed: Sequence[int], most_cases: int) -> Outcomes:
    random = np.random.default_rng(seed)
    cases = random.integers(1, most_cases, PATIENTS, endpoint=True)
    cohort = Cohort(random, np.repeat(np.arange(PATIENTS), cases))
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        return (
            dice_trial(binary, folder, cohort)
            | auc_trial(binary, folder / "board", cohort)
            | few_patients_trial(binary, folder / "few", random)
            | rare_class_trial(binary, folder / "rare", random)
            | calibration_trial(binary, folder / "calibration", random)
        )


def limits(check: str, trials: int) -> tuple[float, float]:
    """Those for 2,000 trials; with fewer, wider by three standard errors of the extra noise."""
    slack = 3 * math.sqrt(0.05 * 0.95 * max(0, 1 / trials - 1 / FULL_TRIALS))
    if check.startswith("alarm"):
        return 0, 0.065 + slack
    # With so little evidence an interval may be cautious, but it must not be much too narrow.
    return (0.93 - slack, 0.97 + slack) if check.startswith("cover") else (0.90 - slack, 1)


def main() -> int:
    parser = argparse.ArgumentParser(prog="scripts/simulate", description=__doc__)
    parser.add_argument("--trials", type=int, default=FULL_TRIALS)
    parser.add_argument("--cases", type=int, default=5, help="the most that a patient has")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--binary", type=Path, default=BINARY)
    options = parser.parse_args()

    def numbered_trial(number: int) -> Outcomes:
        return trial(options.binary, [options.seed, number], options.cases)

    with ThreadPoolExecutor(os.cpu_count()) as pool:
        trials = list(pool.map(numbered_trial, range(options.trials)))
    failed = False
    for check in sorted(trials[0]):
        share = sum(outcomes[check] for outcomes in trials) / len(trials)
        low, high = limits(check, len(trials))
        passed = low <= share <= high
        failed |= not passed
        print(
            f"{check:48} {share:7.2%}  {'within' if passed else 'OUTSIDE'} {low:.1%} to {high:.1%}"
        )
    return int(failed)


if __name__ == "__main__":
    sys.exit(main())
