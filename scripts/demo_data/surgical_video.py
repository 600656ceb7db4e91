"""The surgical-video demo: four tasks on the same patients, three runs a model, and a budget."""

from collections.abc import Iterator

import numpy as np
from numpy.random import Generator
from PIL import ImageColor

from .abdomen import SPACING_MM, make_abdomen, predict_organs, relabelled
from .demo import DEVELOPMENT, NOT_REPRODUCED, Demo, Model
from .formats import Row, nifti, png, table
from .laparoscopy import STRUCTURES, make_picture, make_scene, with_smoke
from .shapes import Labels, displaced, seeded

_OVER_BUDGET = {"compute": {"epochs": 300, "gpu_hours": 160, "batch_size": 16}}
_ALL_TASKS = {"tasks": ["phases", "scene", "volumes", "smoke"]}
MODELS = [
    Model("synthetic-hasty", 0.9, 2, _ALL_TASKS | NOT_REPRODUCED),
    Model("synthetic-steady", 0.5, 3, _ALL_TASKS),
    Model("synthetic-precise", 0.3, 3, _ALL_TASKS),
    Model("synthetic-costly", 0.25, 3, _ALL_TASKS | _OVER_BUDGET),
]
VIDEOS = [f"video{number:02}" for number in range(1, 11)]
PHASE_SECONDS = [30, 130, 35, 110, 25, 35, 20]
FRAMES_A_SECOND = 25


def _runs(*names: str) -> Iterator[tuple[Model, str, Generator, float]]:
    """Each run of each model, with its folder, its random stream and its error."""
    for model in MODELS:
        for run in range(1, model.runs + 1):
            error = model.error * seeded(model.id, run).uniform(0.85, 1.15)
            yield model, f"run{run}", seeded(model.id, run, *names), error


def _describe(case: str, video: str) -> Row:
    number = VIDEOS.index(video)
    site = f"site {'AB'[number % 2]}"
    return {"case_id": case, "video": video, "patient": f"p{number + 1:02}", "site": site}


def _predict_phases(rng: Generator, phases: Labels, error: float) -> Labels:
    """Boundaries come early or late, and other phases flicker in."""
    prediction = displaced(rng, phases, [2 + 9 * error])
    for start in rng.integers(0, len(phases), rng.poisson(7 * error)):
        prediction[start : start + rng.integers(2, 14)] = rng.integers(len(PHASE_SECONDS))
    return prediction


def _phases(demo: Demo, video: str) -> None:
    names = demo.class_names("phases")

    def listing(phases: Labels) -> bytes:
        rows = [{"Frame": FRAMES_A_SECOND * i, "Phase": names[p]} for i, p in enumerate(phases)]
        return table(rows, delimiter="\t")

    seconds = seeded("phases", video).uniform(0.5, 1.4, len(names)) * PHASE_SECONDS
    phases = np.repeat(np.arange(len(names), dtype=np.uint8), seconds.astype(int))
    demo.add("dev", "phases", f"reference/{video}.txt", listing(phases))
    for model, run, rng, error in _runs("phases", video):
        prediction = listing(_predict_phases(rng, phases, error))
        demo.submit(model, "dev", "phases", f"{run}/{video}.txt", prediction)


def _scene(demo: Demo, frame: str) -> None:
    colours = {entry["name"]: entry["colours"][0] for entry in demo.tasks["scene"]["classes"]}
    palette = np.array([ImageColor.getrgb(colours[name]) for name in STRUCTURES])
    scene = make_scene(seeded("scene", frame), (180, 320))
    demo.add("dev", "scene", f"reference/{frame}.png", png(palette[scene - 1]))
    for model, run, rng, error in _runs("scene", frame):
        prediction = displaced(rng, scene, [0.5 + 3.5 * error] * 2)
        demo.submit(model, "dev", "scene", f"{run}/{frame}.png", png(palette[prediction - 1]))


def _volumes(demo: Demo, video: str) -> None:
    organs = [[name] for name in demo.class_names("volumes")]
    abdomen = make_abdomen(seeded("volumes", video))
    reference = nifti(relabelled(abdomen.organs, organs), SPACING_MM)
    demo.add("dev", "volumes", f"reference/{video}.nii.gz", reference)
    for model, run, rng, error in _runs("volumes", video):
        prediction = nifti(relabelled(predict_organs(rng, abdomen, error), organs), SPACING_MM)
        demo.submit(model, "dev", "volumes", f"{run}/{video}.nii.gz", prediction)


def _smoke(demo: Demo, frame: str) -> None:
    rng = seeded("smoke", frame)
    picture = make_picture(rng, make_scene(rng, (54, 96)))
    demo.add("dev", "smoke", f"reference/{frame}.png", png(picture))
    for model, run, rng, error in _runs("smoke", frame):
        demo.submit(
            model, "dev", "smoke", f"{run}/{frame}.png", png(with_smoke(rng, picture, error))
        )


def make() -> Demo:
    demo = Demo("surgical-video", MODELS, [DEVELOPMENT])
    # With no held-out split there is no access to ration.
    del demo.definition["hosting"]["quota"]
    frames = []
    for video in VIDEOS:
        _phases(demo, video)
        _volumes(demo, video)
        for frame in ("000", "250"):
            _scene(demo, f"{video}_{frame}")
            _smoke(demo, f"{video}/{frame}")
            frames.append(_describe(f"{video}_{frame}", video))
    demo.add("dev", "scene", "metadata.csv", table(frames))
    for task in ("phases", "volumes", "smoke"):
        demo.add("dev", task, "metadata.csv", table([_describe(video, video) for video in VIDEOS]))
    return demo
