"""The Touchstone demo: nine organs, with an outside hospital and one faulty reference."""

import numpy as np

from .abdomen import LABEL, SPACING_MM, make_abdomen, predict_organs
from .demo import DEVELOPMENT, OUTSIDE, UNDISCLOSED, Demo, Model
from .formats import Row, nifti, table
from .shapes import Labels, seeded

MODELS = [
    Model("synthetic-coarse", 1.0, declares=UNDISCLOSED),
    Model("synthetic-uneven", 0.35),
    Model("synthetic-brittle", 0.2, declares={"pretraining": {"overlapping_tasks": ["organs"]}}),
    Model("synthetic-steady", 0.4),
    Model("synthetic-precise", 0.2),
]
INSTITUTES = {"dev": ["site A", "site B", "site C"] * 6, "outside": ["site D"] * 8}
FAULTY_CASE = "dev_07"


def _metadata(case: str, number: int, institute: str) -> Row:
    rng = seeded("touchstone", case, "metadata")
    vendor = "vendor 2" if institute == "site C" else "vendor 1"
    return {
        "image_id": case,
        "age": rng.integers(50, 80),
        "gender": "fm"[number % 2],
        "institute": institute,
        "manufacturer": vendor,
        "scanner_model": f"{vendor} model {number // 9 + 1}",
        "pathology": rng.choice(["no_pathology", "tumor", ""], p=[0.5, 0.4, 0.1]),
    }


def _error(model: Model, split: str, row: Row) -> float:
    """Two of the models have a weakness that their average hides."""
    if model.id == "synthetic-brittle" and split == "outside":
        return 1.1
    if model.id == "synthetic-uneven" and row["manufacturer"] == "vendor 2":
        return 1.2
    return model.error + (0.15 if split == "outside" else 0)


def _with_kidneys_swapped(organs: Labels) -> Labels:
    left, right = LABEL["kidney_left"], LABEL["kidney_right"]
    return np.where(np.isin(organs, [left, right]), left + right - organs, organs)


def make() -> Demo:
    demo = Demo("touchstone", MODELS, [DEVELOPMENT, OUTSIDE])
    demo.tasks["organs"]["metrics"] += ["hd95", "missed", "dice_p5"]
    for split, institutes in INSTITUTES.items():
        rows = []
        for number, institute in enumerate(institutes):
            case = f"{split}_{number + 1:02}"
            name = f"{case}.nii.gz"
            rows.append(_metadata(case, number, institute))
            removed = ("gall_bladder",) if number % 7 == 4 else ()
            abdomen = make_abdomen(seeded("touchstone", case), removed)
            organs = (
                _with_kidneys_swapped(abdomen.organs) if case == FAULTY_CASE else abdomen.organs
            )
            demo.add(split, "organs", f"reference/{name}", nifti(organs, SPACING_MM))
            if split == "dev":
                scan = nifti(abdomen.scan.astype(np.int16), SPACING_MM)
                demo.add(split, "organs", f"images/{name}", scan)
            for model in MODELS:
                rng = seeded("touchstone", case, model.id)
                prediction = predict_organs(rng, abdomen, _error(model, split, rows[-1]))
                demo.submit(model, split, "organs", name, nifti(prediction, SPACING_MM))
        demo.add(split, "organs", "metadata.csv", table(rows))
    return demo
