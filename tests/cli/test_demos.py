"""The templates and synthetic demos of public-data/."""

import gzip
import json
import subprocess
import zipfile

import jsonschema
import pytest
from harness import ROOT, results
from PIL import Image

PUBLIC = ROOT / "public-data"
NAMES = ["benchx", "ct-abdomen", "surgical-video", "touchstone", "ultrabench2"]
each_name = pytest.mark.parametrize("name", NAMES)


def load(path):
    return json.loads(path.read_bytes())


def validate(document, schema):
    jsonschema.validate(document, load(PUBLIC / "schema" / f"{schema}.schema.json"))


def template(name):
    return load(PUBLIC / "templates" / name / "benchmark.json")


def submissions(name):
    return sorted((PUBLIC / f"{name}-demo/submissions").iterdir())


def manifest(submission):
    return load(
        (zipfile.Path(submission) if submission.is_file() else submission) / "submission.json"
    )


def decoded(file):
    """Compressed files by what they hold, since compressors may differ between machines."""
    if file.name.endswith(".zip"):
        return {
            entry: decoded(zipfile.Path(file, entry)) for entry in zipfile.ZipFile(file).namelist()
        }
    if file.name.endswith(".png"):
        return Image.open(file.open("rb")).tobytes()
    return gzip.decompress(file.read_bytes()) if file.name.endswith(".gz") else file.read_bytes()


def files_in(folder):
    return sorted(path.relative_to(folder) for path in folder.rglob("*") if path.is_file())


@each_name
def test_definitions_and_manifests_follow_the_schemas(name):
    demo = load(PUBLIC / f"{name}-demo/benchmark.json")
    for definition in (template(name), demo):
        validate(definition, "benchmark")
    assert demo["synthetic"] and "synthetic" in demo["title"]
    for submission in submissions(name):
        validate(manifest(submission), "submission")
        assert manifest(submission)["model"].startswith("Synthetic")


def test_templates_have_the_tasks_of_their_benchmarks():
    ultrabench = template("ultrabench2")
    assert [len(category["tasks"]) for category in ultrabench["categories"]] == [8, 3, 4, 6]
    assert len(ultrabench["tasks"]) == 21 and ultrabench["overall"]
    assert len(template("touchstone")["tasks"][0]["classes"]) == 9
    assert len(template("ct-abdomen")["tasks"][0]["classes"]) == 10
    assert len(template("surgical-video")["tasks"]) == 4
    assert "overall" not in template("surgical-video")


@pytest.mark.parametrize(
    ("name", "better", "worse"),
    [
        ("benchx", "synthetic-precise", "synthetic-coarse"),
        ("ct-abdomen", "synthetic-precise", "synthetic-coarse"),
        ("surgical-video", "synthetic-precise.zip", "synthetic-hasty.zip"),
        ("touchstone", "synthetic-precise", "synthetic-coarse"),
        ("ultrabench2", "synthetic-large.zip", "synthetic-small-head.zip"),
    ],
)
def test_less_noise_scores_higher_on_every_task_of_the_template(name, better, worse):
    demo = PUBLIC / f"{name}-demo"
    high, low = (
        results("score", demo, demo / "submissions" / model, "--bootstrap", 0)
        for model in (better, worse)
    )
    for task in template(name)["tasks"]:
        values = [scores.value(task["metrics"][0], task=task["id"]) for scores in (high, low)]
        assert values[0] > values[1], task["id"]
    assert "warning" not in high.stderr


@each_name
def test_the_script_writes_the_committed_demo(name, tmp_path):
    subprocess.run([ROOT / "scripts/make-demos", name, "--out", tmp_path], check=True)
    made, committed = tmp_path / f"{name}-demo", PUBLIC / f"{name}-demo"
    assert files_in(made) == files_in(committed)
    assert [f for f in files_in(made) if decoded(made / f) != decoded(committed / f)] == []


def test_the_demos_stay_under_20_megabytes():
    assert sum(path.stat().st_size for path in PUBLIC.glob("*-demo/**/*")) < 20e6
