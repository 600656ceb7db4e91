"""Seeded synthetic workloads. Each function fills one folder with references and predictions."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

import nibabel
import numpy as np
import pandas as pd
from PIL import Image
from scipy import ndimage

from .timing import RLE_SIDE

type Array = Any
type Shape = tuple[int, int, int]


def save_case(folder: Path, name: str, volumes: tuple[Array, Array], spacing: list[float]) -> None:
    """Volumes are indexed slowest axis first; the spacing is given fastest axis first."""
    for side, labels in zip(("reference", "prediction"), volumes, strict=True):
        (folder / side).mkdir(parents=True, exist_ok=True)
        image = nibabel.Nifti1Image(labels.astype(np.uint8).T, np.diag([*spacing, 1]))
        nibabel.save(image, folder / side / f"{name}.nii.gz")


def smooth_noise(random: np.random.Generator, shape: tuple[int, ...], knots: int) -> Array:
    coarse = random.standard_normal([knots] * len(shape), np.float32)
    return ndimage.zoom(coarse, [side / knots for side in shape], order=1)


def radius(shape: tuple[int, ...]) -> Array:
    """0 in the middle of a box and 1 in the middle of its faces."""
    axes = np.ix_(*(np.linspace(-1, 1, side, dtype=np.float32) for side in shape))
    return np.sqrt(sum(axis**2 for axis in axes))


def organs(
    random: np.random.Generator, shape: Shape, count: int, size: float
) -> tuple[Array, Array]:
    """Lumpy organs. In the prediction their surfaces wander, and every third has a stray island."""
    reference, prediction = np.zeros((2, *shape), np.uint8)
    for label in range(1, count + 1):
        sides = np.maximum(np.array(shape) * size * random.uniform(0.5, 1, 3), 6).astype(int)
        start = ((shape - sides) * random.uniform(0.15, 0.85, 3)).astype(int)
        box = tuple(map(slice, start, start + sides))
        field = radius(tuple(sides)) + 0.1 * smooth_noise(random, tuple(sides), 6)
        reference[box][field < 0.8] = label
        prediction[box][field + 0.03 * smooth_noise(random, tuple(sides), 8) < 0.8] = label
        if label % 3 == 0:
            island = np.clip(start + sides * random.uniform(-0.3, 1.3, 3), 0, shape).astype(int)
            prediction[tuple(map(slice, island, island + 3))] = label
    return reference, prediction


def abdomens(folder: Path) -> None:
    random = np.random.default_rng(1)
    for case in range(8):
        save_case(folder, f"case_{case}", organs(random, (200, 512, 512), 16, 0.4), [1, 1, 3])


def kidneys(folder: Path) -> None:
    random = np.random.default_rng(2)
    for case in range(12):
        volumes = organs(random, (512, 512, int(random.integers(40, 300))), 2, 0.25)
        save_case(folder, f"case_{case:02}", volumes, [3, 0.8, 0.8])


def radiograph_scores(folder: Path) -> None:
    random = np.random.default_rng(3)
    cases = pd.Index([f"image_{number}" for number in range(22_000)], name="image")
    findings = [f"finding_{number}" for number in range(14)]
    truth = random.random((len(cases), 14)) < np.geomspace(0.003, 0.18, 14)
    chance = 1 / (1 + np.exp(3 - 1.3 * truth - random.standard_normal(truth.shape)))
    pd.DataFrame(truth.astype(int), cases, findings).to_csv(folder / "reference.csv")
    prediction = pd.DataFrame(chance.astype(np.float32), cases, findings)
    prediction.add_prefix("prob_").to_csv(folder / "prediction.csv")
    patients = {"Patient ID": random.integers(0, 6200, len(cases))}
    pd.DataFrame(patients, cases).to_csv(folder / "metadata.csv")


def rle_table(random: np.random.Generator) -> Any:
    """SIIM-ACR's layout: starts relative to the run before, and -1 for an empty mask."""

    def cell() -> str:
        if random.random() < 0.72:
            return "-1"
        lengths = 1 + (random.uniform(20, 150) * np.hanning(random.integers(50, 400))).astype(int)
        gaps = np.concatenate(
            [[random.integers(200, 500) * RLE_SIDE + 300], RLE_SIDE - lengths[:-1]]
        )
        return " ".join(map(str, np.column_stack([gaps, lengths]).ravel()))

    return pd.DataFrame([(f"image_{n}", cell()) for n in range(13_000)], columns=["id", "rle"])


def rle_pair(folder: Path, table: Any) -> None:
    """The table as reference, and as prediction the same masks moved a few pixels."""
    random = np.random.default_rng(4)

    def moved(cell: str) -> str:
        first, _, rest = cell.partition(" ")
        step = random.integers(0, 6) * RLE_SIDE + random.integers(0, 6)
        return f"{max(0, int(first) - step)} {rest}" if rest else cell

    table = pd.DataFrame({"id": table.iloc[:, 0], "rle": table.iloc[:, 1].str.strip()})
    table.to_csv(folder / "reference.csv", index=False)
    table.assign(rle=table["rle"].map(moved)).to_csv(folder / "prediction.csv", index=False)


def frames(folder: Path) -> None:
    """1080p colour frames with sensor noise, and hazy copies of them."""
    random = np.random.default_rng(5)
    for number in range(6):
        scene = np.dstack([smooth_noise(random, (1080, 1920), 40) for _ in range(3)]) * 30 + 120
        hazy = 0.8 * scene + 40 + 8 * smooth_noise(random, (1080, 1920), 6)[..., None]
        for side, picture in (("reference", scene), ("prediction", hazy)):
            (folder / side).mkdir(exist_ok=True)
            pixels = (picture + random.normal(0, 1.5, picture.shape)).clip(0, 255).astype(np.uint8)
            Image.fromarray(pixels).save(folder / side / f"frame_{number}.png")


def specks(random: np.random.Generator, shape: Shape, count: int) -> Array:
    seeds = np.zeros(shape, bool)
    seeds[tuple(random.integers(0, shape, (count, 3)).T)] = True
    return ndimage.maximum_filter(seeds, 3)


def bad_prediction(kind: str, side: int) -> Callable[[Path], None]:
    """One class in a cube of `side` voxels, whose contents scale with it."""

    def make(folder: Path) -> None:
        random = np.random.default_rng(6)
        shape = (side, side, side)
        field = radius(shape) + 0.03 * smooth_noise(random, shape, 6)
        organ, shell = field < 0.35, abs(field - 0.85) < 0.02

        def lesions() -> tuple[Array, Array]:
            found = specks(random, shape, side**3 // 4000)
            return found, np.roll(found, 1, axis=2) | specks(random, shape, side**3 // 8000)

        pairs: dict[str, Callable[[], tuple[Array, Array]]] = {
            "fair": lambda: (organ, field + 0.01 * smooth_noise(random, shape, 9) < 0.35),
            "noise": lambda: (organ, random.random(shape, np.float32) < 0.5),
            "speckle": lambda: (organ, random.random(shape, np.float32) < 0.01),
            "islands": lambda: (organ, organ | specks(random, shape, 30)),
            "shell": lambda: (organ, shell),
            "filled-shell": lambda: (shell, random.random(shape, np.float32) < 0.1),
            "whole": lambda: (organ, np.ones(shape, bool)),
            "lesions": lesions,
        }
        save_case(folder, "case", pairs[kind](), [0.8, 0.8, 1.5])

    return make


def many_classes(count: int) -> Callable[[Path], None]:
    """Equal organs, one in each of the first `count` cells of a 5×5×5 lattice."""

    def make(folder: Path) -> None:
        cell = (64, 96, 96)
        field = radius(cell) + 0.1 * smooth_noise(np.random.default_rng(7), cell, 6)
        labels = np.arange(1, 126, dtype=np.uint8).reshape(5, 5, 5)
        reference = np.kron(labels * (labels <= count), field < 0.8)
        save_case(folder, "case", (reference, np.roll(reference, 2, axis=2)), [1, 1, 1.5])

    return make
