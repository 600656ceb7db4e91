"""Finds each workload's files in the user's data, or makes synthetic ones."""

import shutil
import tempfile
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pandas as pd

from . import synthetic


@dataclass(frozen=True)
class Workload:
    name: str
    folder: Path


@dataclass
class Workloads:
    data: Path | None
    cache: Path
    scratch: Path

    def abdomens(self) -> Workload:
        if self.data and (self.data / "reference").is_dir():
            return Workload(self.data.name, self.data)
        return self._given("word") or self.made("abdomens", synthetic.abdomens)

    def kidneys(self) -> Workload:
        return self._given("kits") or self.made("kidneys", synthetic.kidneys)

    def radiographs(self) -> Workload:
        return self._given("chexnet") or self.made("radiographs", synthetic.radiograph_scores)

    def frames(self) -> Workload:
        return self._given("frames") or self.made("1080p frames", synthetic.frames)

    def rle_masks(self) -> Workload:
        folder = self._fresh("rle")
        given = self._given("siim")
        if given:
            synthetic.rle_pair(folder, pd.read_csv(given.folder / "train-rle.csv", dtype=str))
        else:
            synthetic.rle_pair(folder, synthetic.rle_table(np.random.default_rng(8)))
        return Workload(given.name if given else "synthetic RLE masks", folder)

    def made(self, name: str, make: Callable[[Path], None]) -> Workload:
        folder = self.cache / name.replace(" ", "-")
        if not folder.exists():
            make(partial := self._fresh("partial"))
            self.cache.mkdir(parents=True, exist_ok=True)
            shutil.move(partial, folder)
        return Workload(f"synthetic {name}", folder)

    def first_cases(self, workload: Workload, count: int | None, copies: int = 1) -> Workload:
        """The first `count` cases, each `copies` times."""
        names = sorted(path.name for path in (workload.folder / "reference").iterdir())
        if copies == 1 and (count is None or count >= len(names)):
            return workload
        name = f"{workload.name}, {len(names[:count])} of {len(names)} cases"
        return Workload(name, self._linked(workload, names[:count], copies))

    def _linked(self, workload: Workload, names: list[str], copies: int) -> Path:
        folder = Path(tempfile.mkdtemp(dir=self.scratch))
        for side in ("reference", "prediction"):
            (folder / side).mkdir()
            for copy in range(copies):
                for name in names:
                    (folder / side / f"{copy}_{name}").symlink_to(workload.folder / side / name)
        return folder

    def _given(self, name: str) -> Workload | None:
        return (
            Workload(name, self.data / name) if self.data and (self.data / name).exists() else None
        )

    def _fresh(self, name: str) -> Path:
        folder = self.scratch / name
        shutil.rmtree(folder, ignore_errors=True)
        folder.mkdir()
        return folder
