"""Times `voxtally leaderboard` on a synthetic board of BenchX's size, and on ten times the rows.

Run it as `python scripts/benchmarks/board_scale.py`. It exits with 1 if a target is missed.
"""

import argparse
import json
import os
import subprocess
import sys
import tempfile
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pandas as pd

ROOT = Path(__file__).resolve().parents[2]
ORGANS = ("liver", "pancreatic", "kidney")
ATTRIBUTES = {"sex": 2, "race": 4, "ct phase": 4, "site": 8, "manufacturer": 4}
MOST_MEGABYTES = 2000
MOST_RATIO = 13


class Board(NamedTuple):
    rows: int
    models: int
    draws: int


def write_table(path: Path, table: pd.DataFrame) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    table.to_csv(path, index_label="BDMAP_ID")


def write_definition(folder: Path, draws: int) -> None:
    definition = json.loads((ROOT / "public-data/templates/benchx/benchmark.json").read_text())
    scans = definition["tasks"][0]
    scans["subgroups"] = [scans["subgroups"][0], *({"column": name} for name in ATTRIBUTES)]
    definition |= {"synthetic": True, "tasks": [scans], "splits": definition["splits"][1:]}
    definition["statistics"] = {"draws": draws}
    (folder / "benchmark.json").write_text(json.dumps(definition))


def write_board(folder: Path, board: Board) -> None:
    rows = board.rows
    random = np.random.default_rng(rows)
    ids = [f"scan_{row:07}" for row in range(rows)]
    metadata = {"age": random.integers(18, 95, rows)}
    metadata |= {name: random.integers(0, levels, rows) for name, levels in ATTRIBUTES.items()}
    lesions = {organ: random.poisson(0.15, rows) for organ in ORGANS}
    reference = {f"number of {organ} lesion instances": lesions[organ] for organ in ORGANS}
    write_table(folder / "private/test/scans/metadata.csv", pd.DataFrame(metadata, ids))
    write_table(folder / "private/test/scans/reference.csv", pd.DataFrame(reference, ids))
    for model in range(board.models):
        columns = {}
        for organ in ORGANS:
            evidence = random.normal((lesions[organ] > 0) * (1.5 + model / 10) - 1.5)
            columns[f"{organ} tumor volume predicted"] = (evidence.clip(0) * 900).astype(int)
            columns[f"{organ} tumor maximum probability"] = (1 / (1 + np.exp(-evidence))).round(6)
        path = folder / f"submissions/synthetic-{model}/test/scans/predictions.csv"
        write_table(path, pd.DataFrame(columns, ids))
    write_definition(folder, board.draws)


def measure(binary: Path, board: Board, threads: int) -> tuple[float, float]:
    """CPU seconds and peak megabytes."""
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        # A child starts with its parent's peak memory, so the data is made in another process.
        with ProcessPoolExecutor(1) as maker:
            maker.submit(write_board, folder, board).result()
        command = [str(binary), "leaderboard", name, "--threads", str(threads)]
        child = subprocess.Popen(command, stdout=subprocess.DEVNULL)
        _, status, usage = os.wait4(child.pid, 0)
        if status != 0:
            sys.exit("voxtally failed.")
        if len(json.loads((folder / "leaderboard.json").read_text())["log"]) != board.models:
            sys.exit("Not every model was scored.")
    seconds, megabytes = usage.ru_utime + usage.ru_stime, usage.ru_maxrss * 1024 / 1e6
    print(f"{board.rows:>9,} rows: {seconds:7.1f} CPU seconds, {megabytes:6.0f} MB", flush=True)
    return seconds, megabytes


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--binary", type=Path, default=ROOT / "build/native/bin/voxtally")
    parser.add_argument("--rows", type=int, default=85_355)
    parser.add_argument("--models", type=int, default=12)
    parser.add_argument("--draws", type=int, default=2000)
    parser.add_argument("--threads", type=int, default=1)
    arguments = parser.parse_args()
    board = Board(arguments.rows, arguments.models, arguments.draws)
    seconds, megabytes = measure(arguments.binary, board, arguments.threads)
    larger = board._replace(rows=10 * board.rows)
    ratio = measure(arguments.binary, larger, arguments.threads)[0] / seconds
    print(f"Ten times the rows take {ratio:.1f} times as long.")
    if megabytes >= MOST_MEGABYTES or ratio > MOST_RATIO:
        sys.exit(f"The targets are under {MOST_MEGABYTES} MB, and at most {MOST_RATIO} times.")


if __name__ == "__main__":
    main()
