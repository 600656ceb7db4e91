"""A synthetic abdomen: nine organs in a body, and a CT-like scan of it.

Axes are RAS millimetres from the middle of the volume.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.random import Generator

from .shapes import (
    Axes,
    Field,
    Labels,
    Region,
    bent_axes,
    blend,
    capsule,
    displaced,
    ellipsoid,
    lump,
    random_point,
)

SHAPE = (128, 96, 56)
SPACING_MM = (2.5, 2.5, 4.0)

ORGAN_HOUNSFIELD = {
    "aorta": 210,
    "gall_bladder": 10,
    "kidney_left": 170,
    "kidney_right": 170,
    "liver": 110,
    "pancreas": 90,
    "postcava": 140,
    "spleen": 125,
    "stomach": 25,
}
LABEL = {organ: label for label, organ in enumerate(ORGAN_HOUNSFIELD, start=1)}


@dataclass(frozen=True)
class Abdomen:
    organs: Labels
    body: Region
    scan: Field


def _kidney(axes: Axes, side: int, height: float) -> Field:
    bean = capsule(axes, (side * 58, -44, height + 24), (side * 70, -34, height - 26), 25, 24)
    hilum = ellipsoid(axes, (side * 45, -27, height), (17, 14, 18))
    return np.maximum(bean, 2 - hilum)


def _organ_solids(axes: Axes) -> dict[str, Field]:
    """Later organs are painted over earlier ones."""
    return {
        "liver": blend(
            ellipsoid(axes, (78, 8, 48), (50, 68, 56)),
            capsule(axes, (50, 38, 62), (-34, 58, 68), 36, 13),
            ellipsoid(axes, (100, 6, 0), (24, 42, 48)),
        ),
        "spleen": np.maximum(
            ellipsoid(axes, (-92, -28, 50), (32, 42, 46)),
            2 - ellipsoid(axes, (-58, -2, 42), (36, 34, 44)),
        ),
        "stomach": blend(
            capsule(axes, (-52, 8, 68), (-58, 42, 18), 28, 23),
            capsule(axes, (-58, 42, 18), (8, 58, -8), 22, 12),
        ),
        "kidney_left": _kidney(axes, -1, -22),
        "kidney_right": _kidney(axes, 1, -38),
        "pancreas": blend(
            capsule(axes, (24, 20, -30), (4, 30, -6), 15, 11),
            capsule(axes, (4, 30, -6), (-68, -4, 16), 11, 8),
        ),
        "gall_bladder": capsule(axes, (44, 34, 10), (62, 56, -16), 8, 15),
        "postcava": capsule(axes, (22, -10, 140), (19, -2, -140), 12, 10),
        "aorta": capsule(axes, (-14, -22, 140), (-8, 0, -140), 12, 9),
    }


def make_abdomen(rng: Generator, missing: tuple[str, ...] = ()) -> Abdomen:
    size = rng.uniform(1.0, 1.12)
    extents = [n * mm * size for n, mm in zip(SHAPE, SPACING_MM, strict=True)]
    axes = bent_axes(rng, SHAPE, extents, bend=3.5)
    trunk = ellipsoid(axes[:2], (0, 0), (152, 110))
    scan = np.select([trunk < 0.86, trunk < 0.93, trunk < 1], [-80.0, 50.0, -100.0], -1000.0)
    for side in (-1, 1):
        scan[ellipsoid(axes[:2], (side * 26, -78), (22, 15)) < 1] = 50
    spine = ellipsoid(axes[:2], (0, -46), (20, 17)) < 1
    scan[spine] = np.where(axes[2][spine] % 32 < 25, 380, 90)
    ribs = (abs(trunk - 0.89) < 0.03) & ((axes[2] + 0.5 * axes[1]) % 30 < 11) & (axes[2] > -20)
    scan[ribs] = 450

    organs = np.zeros(SHAPE, np.uint8)
    for organ, solid in _organ_solids(axes).items():
        if organ not in missing:
            inside = (solid < rng.uniform(0.93, 1.05)) & (trunk < 0.86) & ~spine
            organs[inside] = LABEL[organ]
            scan[inside] = ORGAN_HOUNSFIELD[organ]
    return Abdomen(organs, trunk < 0.86, scan)


def relabelled(organs: Labels, groups: Sequence[Sequence[str]]) -> Labels:
    """Label k + 1 for the organs of group k, and 0 for the others."""
    table = np.zeros(len(LABEL) + 1, np.uint8)
    for label, group in enumerate(groups, start=1):
        table[[LABEL[organ] for organ in group]] = label
    return table[organs]


def ball(rng: Generator, within: Region, diameter_mm: float) -> Field:
    radii = [diameter_mm / 2 / mm for mm in SPACING_MM]
    return lump(rng, SHAPE, random_point(rng, within), radii)


def outlined(rng: Generator, labels: Labels, error_mm: float) -> Labels:
    return displaced(rng, labels, [error_mm / mm for mm in SPACING_MM])


def predict_organs(rng: Generator, abdomen: Abdomen, error: float) -> Labels:
    """Outlines drift, the gall bladder may be missed, and an island may appear far off."""
    prediction = outlined(rng, abdomen.organs, 0.6 + 1.8 * error)
    if rng.random() < 0.15 * error:
        prediction[prediction == LABEL["gall_bladder"]] = 0
    if rng.random() < 0.5 * error:
        island = ball(rng, abdomen.body & (prediction == 0), 16) < 1
        prediction[island] = rng.choice([LABEL["stomach"], LABEL["spleen"], LABEL["pancreas"]])
    return prediction
