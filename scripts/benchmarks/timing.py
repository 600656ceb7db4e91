"""Runs voxtally, its web page and its peers, and measures time and memory."""

import csv
import json
import math
import os
import resource
import subprocess
import sys
import time
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
DRAWS = 2000
SEED = 20260906
RLE_SIDE = 1024

# A peer that takes longer than this runs once; all else counts its best of several runs.
PATIENCE_SECONDS = 3
ONE_THREAD = dict.fromkeys(
    [
        "OMP_NUM_THREADS",
        "OPENBLAS_NUM_THREADS",
        "MKL_NUM_THREADS",
        "RAYON_NUM_THREADS",
        "ITK_GLOBAL_DEFAULT_NUMBER_OF_THREADS",
    ],
    "1",
)

# By "case,class,metric", or by "metric", "metric,low" and "metric,high" for the aggregate.
type Values = dict[str, float]


class RunError(Exception):
    """A program would not run."""


@dataclass
class Timing:
    cpu_seconds: float
    wall_seconds: float
    peak_mb: float = math.nan
    values: Values = field(default_factory=dict)


@dataclass
class Runner:
    binary: Path
    site: Path
    scratch: Path
    repeats: int

    def voxtally(self, folder: Path, *options: str, threads: int = 1) -> Timing:
        """The whole process, from its start to the written scores."""
        reference, prediction = (
            next(folder.glob(f"{side}*")) for side in ("reference", "prediction")
        )
        cases, summary = self.scratch / "cases.csv", self.scratch / "summary.csv"
        command: list[str | Path] = [self.binary, "compare", reference, prediction, *options]
        command += ["--threads", str(threads), "--summary", summary]
        if "--bootstrap" not in options:
            command += ["--bootstrap", "0"]
        best = best_of([timed(command) for _ in range(self.repeats)])
        best.peak_mb = self._peak_mb([*command, "--cases", cases])
        best.values = read_values(cases, summary)
        return best

    def peer(self, name: str, folder: Path) -> Timing:
        """From files to scores, without Python's start and the imports."""
        output = self.scratch / "peer.json"
        runs: list[Timing] = []
        while len(runs) < self.repeats and (not runs or runs[0].cpu_seconds < PATIENCE_SECONDS):
            peak_mb = self._peak_mb(
                [sys.executable, "-m", "benchmarks.peers", name, folder, output]
            )
            result = json.loads(output.read_text())
            runs.append(Timing(result["seconds"], math.nan, peak_mb, result["values"]))
        return best_of(runs)

    def chromium(self, folder: Path, threads: int) -> Timing:
        """Wall time in the page, from the press of the button to the scores."""
        cases, output = self.scratch / "cases.csv", self.scratch / "chromium.json"
        script = Path(__file__).with_name("chromium.ts")
        timed(["node", script, self.site, folder, str(threads), str(self.repeats), output, cases])
        seconds = min(json.loads(output.read_text()))
        return Timing(math.nan, seconds, values=read_values(cases))

    def _peak_mb(self, command: Sequence[str | Path]) -> float:
        # A direct child would inherit this process's peak memory, so GNU time stands between.
        memory = self.scratch / "memory.txt"
        timed([f"{sys.prefix}/bin/time", "--quiet", "--format=%M", f"--output={memory}", *command])
        return int(memory.read_text()) * 1024 / 1e6


def timed(command: Sequence[str | Path]) -> Timing:
    before, start = children_cpu_seconds(), time.perf_counter()
    done = subprocess.run(command, env=os.environ | ONE_THREAD, capture_output=True, text=True)
    wall_seconds = time.perf_counter() - start
    if done.returncode != 0:
        raise RunError(" ".join(done.stderr.strip().splitlines()[-3:]))
    return Timing(children_cpu_seconds() - before, wall_seconds)


def children_cpu_seconds() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def best_of(runs: list[Timing]) -> Timing:
    return Timing(
        min(run.cpu_seconds for run in runs),
        min(run.wall_seconds for run in runs),
        max(run.peak_mb for run in runs),
        runs[0].values,
    )


def read_values(cases: Path, summary: Path | None = None) -> Values:
    values = {
        f"{row['case']},{row['class']},{row['metric']}": float(row["value"])
        for row in csv.DictReader(cases.read_text().splitlines())
        if row["value"]
    }
    for row in csv.DictReader(summary.read_text().splitlines() if summary else []):
        if row["subgroup"] == row["class"] == "all":
            for column, suffix in (("value", ""), ("low", ",low"), ("high", ",high")):
                if row[column]:
                    values[row["metric"] + suffix] = float(row[column])
    return values
