"""Times the Python package on arrays in memory, on one thread, and writes the figures as JSON."""

import json
import re
import sys
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

import nibabel
import numpy as np

import voxtally

TOLERANCE_MM = 2.0
CLASSES = 14


def best(work: Callable[[], Any], repeats: int, calls: int = 1) -> tuple[float, Any]:
    """The CPU seconds of a call, and what it returns."""
    seconds = []
    for _ in range(repeats):
        start = time.process_time()
        for _ in range(calls):
            made = work()
        seconds.append((time.process_time() - start) / calls)
    return min(seconds), made


def loaded(folder: Path) -> list[tuple[Any, Any, list[float]]]:
    cases = []
    for path in sorted((folder / "reference").iterdir()):
        images: list[Any] = [nibabel.load(path), nibabel.load(folder / "prediction" / path.name)]
        reference, prediction = (np.asarray(image.dataobj) for image in images)
        cases.append((reference, prediction, list(map(float, images[0].header.get_zooms()))))
    return cases


def our_surfaces(reference: Any, prediction: Any, spacing: list[float]) -> voxtally.Result:
    return voxtally.compare(
        reference,
        prediction,
        spacing=spacing,
        metrics=["dice", "nsd", "hd95"],
        surface="voxel",
        tolerance=TOLERANCE_MM,
        bootstrap=0,
        threads=1,
    )


def monai_surfaces(reference: Any, prediction: Any, spacing: list[float], labels: list[int]) -> Any:
    """A class at a time, since one-hot volumes of this size take gigabytes."""
    import torch
    from monai import metrics

    values = {}
    for label in labels:
        sides = [torch.from_numpy(side == label)[None, None] for side in (prediction, reference)]
        values[label, "dice"] = metrics.compute_dice(*sides)
        values[label, "nsd"] = metrics.compute_surface_dice(
            *sides, [TOLERANCE_MM], include_background=True, spacing=spacing
        )
        values[label, "hd95"] = metrics.compute_hausdorff_distance(
            *sides, include_background=True, percentile=95, spacing=spacing
        )
    return values


def surfaces(folder: Path, repeats: int) -> dict[str, float]:
    import monai  # noqa: F401  Its import is not timed.

    ours = theirs = difference = 0.0
    for case in loaded(folder):
        seconds, result = best(partial(our_surfaces, *case), repeats)
        ours += seconds
        values = result.cases.set_index(["class", "metric"])["value"]
        # MONAI has no distance for a missed or a spurious structure.
        labels = [int(name) for name, dice in values[:, "dice"].drop("all").items() if dice > 0]
        # MONAI is faster on arrays whose last axis is the fastest, which nibabel's is not.
        turned = case[0].T, case[1].T, case[2][::-1]
        seconds, expected = best(partial(monai_surfaces, *turned, labels), 1)
        theirs += seconds
        for (label, metric), value in expected.items():
            apart = abs(values[str(label), metric] - value.item())
            difference = max(difference, apart / max(1, value.item()))
    return {"ours": ours, "theirs": theirs, "difference": difference}


def batch(_: Path, repeats: int) -> dict[str, float]:
    """Synthetic balls as int64 label maps, which is what an argmax gives."""
    import torch
    from monai.metrics import DiceMetric
    from monai.networks import one_hot

    random = np.random.default_rng(0)
    places = np.moveaxis(np.indices((96, 96, 96)), 0, -1)
    reference = torch.zeros((2, 1, 96, 96, 96), dtype=torch.int64)
    for case in reference.numpy():
        for label in range(1, CLASSES):
            case[0, np.linalg.norm(places - random.uniform(15, 80, 3), axis=-1) < 14] = label
    prediction = reference.roll((1, 2), (2, 4))
    evaluator = voxtally.Evaluator(metrics="dice", threads=1)
    metric = DiceMetric(include_background=False)

    def ours() -> None:
        evaluator.add(reference, prediction, batch=True)

    def theirs() -> None:
        metric(one_hot(prediction, CLASSES), one_hot(reference, CLASSES))

    seconds = {"ours": best(ours, repeats, 10)[0], "theirs": best(theirs, repeats)[0]}
    dice = evaluator.result(bootstrap=0).scores["dice"]
    return seconds | {"difference": abs(dice - metric.aggregate().item())}


def small(_: Path, repeats: int) -> dict[str, float]:
    reference = (np.hypot(*np.indices((64, 64)) - 30) < 18).astype(np.uint8)
    sides = reference, np.roll(reference, 2, axis=0)
    calls: dict[str, Callable[[], Any]] = {
        "Evaluator.add, Dice": partial(voxtally.Evaluator(metrics="dice").add, *sides),
        "Evaluator.add, the usual metrics": partial(voxtally.Evaluator().add, *sides),
        "compare, Dice": partial(voxtally.compare, *sides, metrics="dice", bootstrap=0),
    }
    return {name: best(call, repeats, 200)[0] for name, call in calls.items()}


def memory(folder: Path, _: int) -> dict[str, float]:
    def megabytes(field: str) -> float:
        return (
            int(re.findall(rf"{field}:\s*(\d+)", Path("/proc/self/status").read_text())[0]) / 976.6
        )

    cases = loaded(folder)
    # This resets the process's peak, which loading has raised.
    Path("/proc/self/clear_refs").write_text("5")
    before = megabytes("VmRSS")
    for case in cases:
        our_surfaces(*case)
    return {"megabytes": megabytes("VmHWM") - before}


if __name__ == "__main__":
    measure = {"surfaces": surfaces, "batch": batch, "small": small, "memory": memory}[sys.argv[1]]
    Path(sys.argv[4]).write_text(json.dumps(measure(Path(sys.argv[2]), int(sys.argv[3]))))
