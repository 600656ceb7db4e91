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


def test_one_case_of_noise(tmp_path):
    """It is large enough to be divided, and poor enough to be searched for a mistake."""
    organ = np.zeros((96, 96, 96), np.uint8)
    organ[8:40, 8:40, 8:40] = 1
    noise = np.random.default_rng(1).random(organ.shape) < 0.2
    write_nifti(tmp_path / "reference/case.nii.gz", organ)
    write_nifti(tmp_path / "prediction/case.nii.gz", noise.astype(np.uint8))
    assert_no_race("compare", tmp_path / "reference", tmp_path / "prediction")


def test_ranking_several_models(tmp_path):
    demo = shutil.copytree(ROOT / "public-data/ct-abdomen-demo", tmp_path / "demo")
    assert_no_race("leaderboard", demo)
