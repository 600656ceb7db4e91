"""The users of the thread pool, in the command line built with ThreadSanitizer."""

import shutil
import subprocess

import numpy as np
import pytest
from harness import ROOT, write_nifti

DEMOS = sorted((ROOT / "public-data").glob("*-demo"))


def assert_no_race(*arguments):
    command = [ROOT / "build/threads/bin/voxtally", *arguments, "--threads", "4"]
    done = subprocess.run(command, capture_output=True, text=True)
    assert done.returncode == 0 and "ThreadSanitizer" not in done.stderr, done.stderr


@pytest.mark.parametrize("demo", DEMOS, ids=lambda demo: demo.name)
def test_scoring_each_kind(demo):
    assert_no_race("score", demo, min((demo / "submissions").iterdir()), "--bootstrap", "100")


def test_one_case_whose_files_and_classes_are_shared(tmp_path):
    """Threads share a case from 2²¹ voxels. This one is also searched for a mistake."""
    organs = np.zeros((160, 128, 128), np.uint8)
    for label in range(1, 5):
        organs[32 * label - 24 : 32 * label, 8:40, 8:40] = label
    random = np.random.default_rng(1)
    noise = random.integers(1, 5, organs.shape, np.uint8) * (random.random(organs.shape) < 0.02)
    write_nifti(tmp_path / "reference/case.nii.gz", organs)
    write_nifti(tmp_path / "prediction/case.nii.gz", noise)
    assert_no_race("compare", tmp_path / "reference", tmp_path / "prediction")


def test_ranking_several_models(tmp_path):
    demo = shutil.copytree(ROOT / "public-data/ct-abdomen-demo", tmp_path / "demo")
    assert_no_race("leaderboard", demo)
