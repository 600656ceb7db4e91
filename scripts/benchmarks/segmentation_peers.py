"""The segmentation peers, each at its best: cropped masks and one distance computation a class.

A peer is a function that imports its library and returns the scorer, so imports are not timed.
"""

from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

import numpy as np

from .timing import Values

TOLERANCE_MM = 2.0

type Array = Any
type Spacing = tuple[float, ...]
type ClassScorer = Callable[[Array, Array, Spacing], dict[str, float]]
type CaseScorer = Callable[[Array, Array, Spacing], dict[int, dict[str, float]]]


def case_files(folder: Path) -> Iterator[tuple[str, Path, Path]]:
    for reference in sorted((folder / "reference").iterdir()):
        yield reference.name.split(".")[0], reference, folder / "prediction" / reference.name


def volume_reader() -> Callable[[Path], tuple[Array, Spacing]]:
    """Labels and spacing, slowest axis first. SimpleITK reads these faster than nibabel."""
    import SimpleITK as sitk

    def read(path: Path) -> tuple[Array, Spacing]:
        image = sitk.ReadImage(path)
        return sitk.GetArrayFromImage(image), image.GetSpacing()[::-1]

    return read


def labelled_box(reference: Array, prediction: Array) -> tuple[slice, ...]:
    """The box around all labels, along the two slower axes."""
    rows = reference.any(axis=2) | prediction.any(axis=2)
    used = [np.flatnonzero(rows.any(axis=axis)) for axis in (1, 0)]
    return tuple(slice(ends[0], ends[-1] + 1) if len(ends) else slice(1) for ends in used)


def by_case(score: CaseScorer) -> Callable[[Path], Values]:
    read = volume_reader()

    def score_folder(folder: Path) -> Values:
        values: Values = {}
        for case, reference_path, prediction_path in case_files(folder):
            (reference, spacing), (prediction, _) = read(reference_path), read(prediction_path)
            box = labelled_box(reference, prediction)
            for label, scores in score(reference[box], prediction[box], spacing).items():
                values |= {f"{case},{label},{name}": float(v) for name, v in scores.items()}
        return values

    return score_folder


def by_class(score: ClassScorer) -> Callable[[Path], Values]:
    from scipy.ndimage import find_objects

    def score_case(reference: Array, prediction: Array, spacing: Spacing) -> dict[int, Any]:
        scores = {}
        boxes = zip(find_objects(reference), find_objects(prediction), strict=False)
        for label, (first, second) in enumerate(boxes, start=1):
            if first is None or second is None:
                continue
            box = tuple(
                slice(min(a.start, b.start), max(a.stop, b.stop))
                for a, b in zip(first, second, strict=True)
            )
            masks = [np.pad(labels[box] == label, 1) for labels in (reference, prediction)]
            scores[label] = overlap(masks[0], masks[1]) | score(masks[0], masks[1], spacing)
        return scores

    return by_case(score_case)


def overlap(reference: Array, prediction: Array) -> dict[str, float]:
    shared = int(np.count_nonzero(reference & prediction))
    total = int(np.count_nonzero(reference) + np.count_nonzero(prediction))
    return {"dice": 2 * shared / total, "iou": shared / (total - shared)}


def from_distances(forward: Array, backward: Array, pooled: bool = False) -> dict[str, float]:
    forward, backward = forward.astype(float), backward.astype(float)
    both = np.concatenate([forward, backward])
    sides = [both] if pooled else [forward, backward]
    return {
        "nsd": (both <= TOLERANCE_MM).mean(),
        "hd": both.max(),
        "hd95": max(float(np.percentile(side, 95)) for side in sides),
        "assd": both.mean(),
        "masd": (forward.mean() + backward.mean()) / 2,
    }


def simpleitk() -> Callable[[Path], Values]:
    import SimpleITK as sitk

    def boundary_and_map(mask: Array, spacing: Spacing) -> tuple[Array, Array]:
        image = sitk.GetImageFromArray(mask.view(np.uint8))
        image.SetSpacing(spacing[::-1])
        boundary = sitk.BinaryContour(image, fullyConnected=False)
        squared = sitk.SignedMaurerDistanceMap(boundary, squaredDistance=True, useImageSpacing=True)
        return sitk.GetArrayFromImage(boundary).view(bool), squared

    def score(reference: Array, prediction: Array, spacing: Spacing) -> dict[str, float]:
        first, to_first = boundary_and_map(reference, spacing)
        second, to_second = boundary_and_map(prediction, spacing)
        forward = sitk.GetArrayViewFromImage(to_second)[first]
        backward = sitk.GetArrayViewFromImage(to_first)[second]
        # The map is negative inside the boundary voxels themselves.
        return from_distances(np.sqrt(forward.clip(0)), np.sqrt(backward.clip(0)))

    return by_class(score)


def monai() -> Callable[[Path], Values]:
    import torch
    from monai.metrics.utils import get_edge_surface_distance

    def score(reference: Array, prediction: Array, spacing: Spacing) -> dict[str, float]:
        _, (backward, forward), _ = get_edge_surface_distance(
            torch.from_numpy(prediction),
            torch.from_numpy(reference),
            spacing=spacing,
            symmetric=True,
        )
        return from_distances(np.asarray(forward), np.asarray(backward))

    return by_class(score)


def surface_distance() -> Callable[[Path], Values]:
    import surface_distance as peer

    def score(reference: Array, prediction: Array, spacing: Spacing) -> dict[str, float]:
        found = peer.compute_surface_distances(reference, prediction, spacing)
        means = peer.compute_average_surface_distance(found)
        areas = [found["surfel_areas_gt"].sum(), found["surfel_areas_pred"].sum()]
        return {
            "nsd": peer.compute_surface_dice_at_tolerance(found, TOLERANCE_MM),
            "hd": peer.compute_robust_hausdorff(found, 100),
            "hd95": peer.compute_robust_hausdorff(found, 95),
            "assd": np.average(means, weights=areas),
            "masd": np.mean(means),
        }

    return by_class(score)


def medpy() -> Callable[[Path], Values]:
    # Each public metric would compute these distances again.
    from medpy.metric.binary import __surface_distances as distances

    return by_class(
        lambda reference, prediction, spacing: from_distances(
            distances(reference, prediction, spacing),
            distances(prediction, reference, spacing),
            pooled=True,
        )
    )


def exacta() -> Callable[[Path], Values]:
    """Crops each class itself. One call gives either ASSD or MASD, so it is spared MASD."""
    from exacta.functional import evaluate

    metrics: dict[str, dict[str, float]] = {"nsd": {"tolerance": TOLERANCE_MM}}
    metrics |= {name: {} for name in ("dice", "iou", "hausdorff_distance", "hd95", "assd")}

    def score(reference: Array, prediction: Array, spacing: Spacing) -> dict[int, Any]:
        classes = int(max(reference.max(), prediction.max()))
        found = evaluate(
            np.ascontiguousarray(prediction[None], dtype=np.uint8),
            np.ascontiguousarray(reference[None], dtype=np.uint8),
            metrics=metrics,
            spacing=spacing,
            num_classes=classes + 1,
            include_background=False,
        )
        found["hd"] = found.pop("hausdorff_distance")
        return {
            int(index) + 1: {name: values[0, index] for name, values in found.items()}
            for index in np.flatnonzero(np.isfinite(found["hd"][0]))
        }

    return by_case(score)


def mikan() -> Callable[[Path], Values]:
    """Has no NSD, and its HD95 does not interpolate, so that is timed but not compared."""
    from mikan import ArrayEvaluator

    names = ["dice", "iou", "hd", "hd95", "assd", "masd"]

    def score(reference: Array, prediction: Array, spacing: Spacing) -> dict[str, float]:
        evaluator = ArrayEvaluator(
            reference.view(np.uint8), prediction.view(np.uint8), spacing[::-1]
        )
        scores = dict(zip(names, evaluator.labels(1).metrics(names), strict=True))
        del scores["hd95"]
        return scores

    return by_class(score)
