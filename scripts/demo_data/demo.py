"""A demo in the making: a template's definition, synthetic models, and the files so far."""

import json
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np

from .formats import archive, document
from .shapes import seeded

type Json = dict[str, Any]

PUBLIC_DATA = Path(__file__).resolve().parents[2] / "public-data"

DEVELOPMENT = {"id": "dev", "title": "Development", "role": "development", "visibility": "public"}
OUTSIDE = {"id": "outside", "title": "Outside hospital", "role": "outside", "visibility": "public"}

UNDISCLOSED: Json = {"pretraining": None}
NOT_REPRODUCED: Json = {"reproduced_by": None}


@dataclass(frozen=True)
class Model:
    """A rule for spoiling the references. No network was trained."""

    id: str
    #: From 0, nearly perfect, to about 1, poor.
    error: float
    runs: int = 1
    #: Manifest fields that differ from the usual ones. None leaves a field unreported.
    declares: Json = field(default_factory=dict)


def day_of(place: int) -> str:
    """The date of the model at this place in a demo's list."""
    return str(np.datetime64("2026-01-12") + 23 * place)


def _manifest(model: Model, place: int) -> Json:
    rng = seeded("manifest", model.id)
    day = day_of(place)
    millions = round(rng.uniform(20, 60) / (0.2 + model.error))
    usual = {
        "format": "voxtally-submission",
        "version": 1,
        "team": f"Synthetic team {place + 1}",
        "model": model.id.replace("-", " ").capitalize(),
        "date": day,
        "code_version": "1.0",
        "configuration": f"error = {model.error}",
        "data_version": "1",
        "runs": model.runs,
        "seeds": list(range(1, model.runs + 1)),
        "compute": {"epochs": 80, "gpu_hours": round(8 + millions / 8), "batch_size": 16},
        "parameters": millions * 1_000_000,
        "inference": {
            "seconds_per_case": round(millions * rng.uniform(0.01, 0.04), 2),
            "hardware": "Synthetic GPU",
        },
        "ablations": "None.",
        "limitations": "Synthetic: the references with noise added. Declared figures are made up.",
        "licences": ["Apache-2.0"],
        "origin": "Written by scripts/make-demos.",
        "pretraining": {"datasets": [], "overlapping_tasks": []},
        "reproduced_by": {
            "name": "Synthetic reproducer",
            "team": "Synthetic auditors",
            "date": day,
        },
        "links": {"code": f"https://example.org/{model.id}"},
    }
    return {key: value for key, value in (usual | model.declares).items() if value is not None}


class Demo:
    def __init__(self, template: str, models: Sequence[Model], splits: list[Json] | None) -> None:
        """`splits` replace the template's."""
        source = json.loads((PUBLIC_DATA / "templates" / template / "benchmark.json").read_bytes())
        self.definition: Json = source | {
            "id": f"{template}-demo",
            "title": f"{source['title']}: synthetic demo",
            "description": f"Synthetic data and models under the {template} template's protocol. "
            "These are not the real benchmark's data or results.",
            "release": "1",
            "licence": "Apache-2.0",
            "synthetic": True,
            "splits": splits or source["splits"],
        }
        self.tasks: dict[str, Json] = {task["id"]: task for task in source["tasks"]}
        #: Arguments of `voxtally`, to run in the demo's folder once it is written.
        self.commands: list[list[str]] = []
        self._private = {s["id"] for s in self.definition["splits"] if s["visibility"] == "private"}
        # Several runs make hundreds of files.
        self._zipped = any(model.runs > 1 for model in models)
        self._files: dict[str, bytes] = {}
        self._submissions = {
            model.id: {"submission.json": document(_manifest(model, place))}
            for place, model in enumerate(models)
        }

    def class_names(self, task: str) -> list[str]:
        return [entry["name"] for entry in self.tasks[task]["classes"]]

    def add(self, split: str, task: str, name: str, content: bytes) -> None:
        folder = f"private/{split}" if split in self._private else split
        self._files[f"{folder}/{task}/{name}"] = content

    def add_key(self, split: str) -> None:
        """A fixed key in place of a secret one, so that the demo is the same each time."""
        self._files[f"private/{split}/secret.key"] = b"0" * 64 + b"\n"

    def submit(self, model: Model, split: str, task: str, name: str, content: bytes) -> None:
        self._submissions[model.id][f"{split}/{task}/{name}"] = content

    def files(self) -> dict[str, bytes]:
        """By path."""
        files = self._files | {"benchmark.json": document(self.definition)}
        for model, submission in self._submissions.items():
            if self._zipped:
                files[f"submissions/{model}.zip"] = archive(submission)
            else:
                files |= {f"submissions/{model}/{name}": data for name, data in submission.items()}
        return files
