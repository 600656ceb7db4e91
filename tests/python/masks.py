"""Synthetic label maps, and what MONAI makes of them."""

from pathlib import Path

import numpy as np
import pytest
import torch
from monai.metrics import compute_dice, compute_hausdorff_distance, compute_surface_dice

import voxtally

ROOT = Path(__file__).resolve().parents[2]
SPACING = (0.7, 1.1, 2.5)
RULES = {"metrics": ["dice", "hd95", "nsd"], "surface": "voxel", "tolerance": 1.5, "bootstrap": 0}


def pair(seed=0, shape=(37, 22, 15)):
    """Two ellipsoids a side, moved and resized in the prediction."""
    random = np.random.default_rng(seed)
    places = np.moveaxis(np.indices(shape), 0, -1) / shape
    sides = np.zeros((2, *shape), np.uint8)
    for side in sides:
        for label, centre in ((1, 0.3), (2, 0.7)):
            offset = places - centre - random.uniform(-0.08, 0.08, len(shape))
            side[np.linalg.norm(offset, axis=-1) < random.uniform(0.15, 0.22)] = label
    return sides[0], sides[1]


def one_hot(labels):
    return np.stack([labels == label for label in range(3)])


def by_monai(reference, prediction, spacing):
    truth, predicted = (
        torch.from_numpy(one_hot(side)[None, 1:]) for side in (reference, prediction)
    )
    both = {"include_background": True, "spacing": list(spacing)}
    found = {
        "dice": compute_dice(predicted, truth),
        "hd95": compute_hausdorff_distance(predicted, truth, percentile=95, **both),
        "nsd": compute_surface_dice(predicted, truth, [1.5, 1.5], **both),
    }
    values = {
        (str(at + 1), metric): float(value)
        for metric, row in found.items()
        for at, value in enumerate(row[0])
    }
    # MONAI computes in single precision.
    return pytest.approx(values, rel=1e-5)


def values_of(result, case="0"):
    rows = result.cases.query("case == @case and `class` != 'all'")
    return rows.set_index(["class", "metric"])["value"].to_dict()


def scored(reference, prediction, **arguments):
    return values_of(voxtally.compare(reference, prediction, **RULES, **arguments))


def refused(code, call, *arguments, **keywords):
    with pytest.raises(voxtally.InputError) as caught:
        call(*arguments, **keywords)
    assert caught.value.code == code, str(caught.value)
    assert " --" not in str(caught.value)
    return str(caught.value)
