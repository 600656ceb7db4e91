"""Runs voxtally on synthetic trials whose truth is known, and counts how often it is wrong.

A trial has 100 patients, four equally good models, and subgroups that have no effect.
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


def trial(binary: Path, seed: Sequence[int], most_cases: int) -> Outcomes:
    random = np.random.default_rng(seed)
    cases = random.integers(1, most_cases, PATIENTS, endpoint=True)
    cohort = Cohort(random, np.repeat(np.arange(PATIENTS), cases))
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        return dice_trial(binary, folder, cohort) | auc_trial(binary, folder / "board", cohort)


def limits(check: str, trials: int) -> tuple[float, float]:
    """Those for 2,000 trials; with fewer, wider by three standard errors of the extra noise."""
    slack = 3 * math.sqrt(0.05 * 0.95 * max(0, 1 / trials - 1 / FULL_TRIALS))
    return (0.93 - slack, 0.97 + slack) if check.startswith("cover") else (0, 0.065 + slack)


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
