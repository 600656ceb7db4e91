"""Runs the command line, and writes and reads the files around it."""

import csv
import json
import os
import subprocess
import tempfile
from dataclasses import dataclass
from pathlib import Path

import nibabel
import numpy as np
from schemas import check_bytes, files_in

ROOT = Path(__file__).resolve().parents[2]
BINARY = Path(os.environ.get("VOXTALLY_BINARY", ROOT / "build/native/bin/voxtally"))


def voxtally(*arguments, status=0, **options):
    """Runs a command, and checks each file that it writes or prints against its schema."""
    words = list(map(str, arguments))
    places = [path for path in [*words, str(options.get("cwd"))] if os.path.isabs(path)]
    before = set(files_in(places))
    done = subprocess.run([BINARY, *words], capture_output=True, text=True, **options)
    assert done.returncode == status, done.stdout + done.stderr
    for file, *_ in set(files_in(places)) - before:
        check_bytes(Path(file).read_bytes())
    check_bytes(done.stdout.encode())
    return done


def refusal(*arguments):
    """The messages of a command that must refuse its input and print no score."""
    done = voxtally(*arguments, status=1)
    assert done.stdout == ""
    return done.stderr


def read_csv(path):
    with open(path, newline="", encoding="utf-8") as file:
        return list(csv.DictReader(file))


def number(cell):
    return float(cell) if cell else None


@dataclass
class Results:
    stdout: str
    stderr: str
    report: dict
    summary: list
    cases: list

    def row(self, metric, class_name="all", subgroup="all", task=None):
        (found,) = (
            row
            for row in self.summary
            if (row["metric"], row["class"], row["subgroup"]) == (metric, class_name, subgroup)
            and task in (None, row.get("task"))
        )
        return found

    def value(self, *key, **named):
        return number(self.row(*key, **named)["value"])

    def case_values(self):
        """By (case, class, metric)."""
        return {(r["case"], r["class"], r["metric"]): number(r["value"]) for r in self.cases}


def results(*arguments):
    """Runs `compare` or `score` and reads all that it can write."""
    with tempfile.TemporaryDirectory() as folder:
        report, summary, cases = (Path(folder, name) for name in ("r.json", "s.csv", "c.csv"))
        done = voxtally(*arguments, "--json", report, "--summary", summary, "--cases", cases)
        parsed = json.loads(report.read_text()), read_csv(summary), read_csv(cases)
        return Results(done.stdout, done.stderr, *parsed)


def compare(reference, prediction, *flags):
    """Without intervals, unless the flags ask for them."""
    draws = () if "--bootstrap" in flags else ("--bootstrap", 0)
    return results("compare", reference, prediction, *draws, *flags)


def write(path, content):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return path


def write_nifti(path, voxels, spacing=(1, 1, 1), affine=None):
    path.parent.mkdir(parents=True, exist_ok=True)
    affine = np.diag([*spacing, 1.0]) if affine is None else affine
    nibabel.save(nibabel.Nifti1Image(voxels, affine), path)
    return path


def write_benchmark(folder, *tasks, **fields):
    definition = {"format": "voxtally-benchmark", "version": 1, "id": "test", "tasks": tasks}
    write(folder / "benchmark.json", json.dumps(definition | fields))
    return folder
