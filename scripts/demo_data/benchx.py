"""The BenchX demo: per-scan tables for many patients, and confidence maps for a few."""

import numpy as np
from numpy.random import Generator
from scipy.special import expit

from .abdomen import SHAPE, SPACING_MM, ball, make_abdomen, outlined, relabelled
from .demo import DEVELOPMENT, UNDISCLOSED, Demo, Model
from .formats import Row, nifti, table
from .shapes import Labels, Region, seeded

MODELS = [
    Model("synthetic-coarse", 1.0, declares=UNDISCLOSED),
    Model("synthetic-uneven", 0.35),
    Model("synthetic-steady", 0.5),
    Model("synthetic-precise", 0.2),
]
REGIONS = [["liver"], ["pancreas"], ["kidney_left", "kidney_right"]]
TABLED_SCANS = 900
OUTLINED_SCANS = 16

type Tumour = tuple[Region, float]


def _metadata(rng: Generator, scans: int) -> list[Row]:
    return [
        {
            "BDMAP_ID": f"scan_{number + 1:04}",
            "age": int(np.clip(rng.normal(62, 10), 40, 79)),
            "sex": rng.choice(["F", "M"]),
            "race": rng.choice(["group A", "group B", "group C", ""], p=[0.5, 0.25, 0.2, 0.05]),
            "ct phase": rng.choice(["arterial", "venous", "non-contrast"], p=[0.3, 0.45, 0.25]),
            "site": f"site {'ABC'[number % 3]}",
        }
        for number in range(scans)
    ]


def _error(model: Model, row: Row) -> float:
    without_contrast = row["ct phase"] == "non-contrast"
    return 1.4 if model.id == "synthetic-uneven" and without_contrast else model.error


def _scans(demo: Demo) -> None:
    rng = seeded("benchx", "scans")
    organs = demo.class_names("scans")
    metadata = _metadata(rng, TABLED_SCANS)
    counts = rng.poisson(0.3, (TABLED_SCANS, len(organs)))
    difficulty = rng.standard_normal(counts.shape)
    reference = [
        {"BDMAP_ID": row["BDMAP_ID"]}
        | {f"number of {o} lesion instances": n for o, n in zip(organs, lesions, strict=True)}
        for row, lesions in zip(metadata, counts, strict=True)
    ]
    demo.add("dev", "scans", "metadata.csv", table(metadata))
    demo.add("dev", "scans", "reference.csv", table(reference))
    for model in MODELS:
        noise = seeded("benchx", model.id).standard_normal(counts.shape)
        skill = np.array([[4.4 - 2.2 * _error(model, row)] for row in metadata])
        logits = skill * (counts > 0) + difficulty + noise - 2
        rows = [{"BDMAP_ID": row["BDMAP_ID"]} for row in metadata]
        for (scan, organ), logit in np.ndenumerate(logits):
            volume_mm3 = round(60 * np.exp(1.2 * logit)) if logit > -1 else 0
            rows[scan][f"{organs[organ]} tumor volume predicted"] = volume_mm3
            rows[scan][f"{organs[organ]} tumor maximum probability"] = f"{expit(logit):.3f}"
        demo.submit(model, "dev", "scans", "predictions.csv", table(rows))


def _grow_tumours(rng: Generator, regions: Labels, count: int) -> list[Tumour]:
    """At most one in each region. Each comes with its diameter."""
    tumours: list[Tumour] = []
    for label in rng.permutation(len(REGIONS))[:count] + 1:
        diameter_mm = rng.choice([13, 17, 26, 34, 48]) * rng.uniform(0.9, 1.1)
        tumours.append((ball(rng, regions == label, diameter_mm) < 1, diameter_mm))
    return tumours


def _confidence(rng: Generator, regions: Labels, tumours: list[Tumour], error: float) -> Labels:
    """In per cent. Small tumours are missed more often, and found with less confidence."""
    confidence = np.zeros(SHAPE, np.uint8)
    for _ in range(rng.poisson(0.2 + 1.2 * error)):
        confidence[ball(rng, regions > 0, rng.uniform(9, 16)) < 1] = rng.integers(5, 65)
    for tumour, diameter_mm in tumours:
        logit = diameter_mm / 12 - 3 * error + rng.standard_normal()
        if logit > -0.3:
            confidence[tumour] = round(100 * expit(logit))
    return outlined(rng, confidence, 0.6 + 1.5 * error)


def _lesions(demo: Demo) -> None:
    metadata = _metadata(seeded("benchx", "scans"), OUTLINED_SCANS)
    demo.add("dev", "lesions", "metadata.csv", table(metadata))
    for number, row in enumerate(metadata):
        name = f"{row['BDMAP_ID']}.nii.gz"
        rng = seeded("benchx", name)
        regions = relabelled(make_abdomen(rng).organs, REGIONS)
        tumours = _grow_tumours(rng, regions, count=[2, 3, 3, 0][number % 4])
        reference = np.zeros(SHAPE, np.uint8)
        for tumour, _ in tumours:
            reference[tumour] = 1
        demo.add("dev", "lesions", f"reference/{name}", nifti(reference, SPACING_MM))
        demo.add("dev", "lesions", f"reference/regions/{name}", nifti(regions, SPACING_MM))
        for model in MODELS:
            found = _confidence(seeded(name, model.id), regions, tumours, _error(model, row))
            confidence = nifti(found.astype(np.float32) / 100, SPACING_MM)
            demo.submit(model, "dev", "lesions", name, confidence)


def make() -> Demo:
    demo = Demo("benchx", MODELS, [DEVELOPMENT])
    for task in demo.tasks.values():
        task["subgroups"][0]["bins"] = [40, 55, 70, 80]
    _scans(demo)
    _lesions(demo)
    return demo
