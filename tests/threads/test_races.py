"""The users of the thread pool, in the command line built with ThreadSanitizer."""

import shutil
import subprocess

import pytest
from harness import ROOT

DEMOS = sorted((ROOT / "public-data").glob("*-demo"))


def assert_no_race(*arguments):
    command = [ROOT / "build/threads/bin/voxtally", *arguments, "--threads", "4"]
    done = subprocess.run(command, capture_output=True, text=True)
    assert done.returncode == 0 and "ThreadSanitizer" not in done.stderr, done.stderr


@pytest.mark.parametrize("demo", DEMOS, ids=lambda demo: demo.name)
def test_scoring_each_kind(demo):
    assert_no_race("score", demo, min((demo / "submissions").iterdir()), "--bootstrap", "100")


def test_ranking_several_models(tmp_path):
    demo = shutil.copytree(ROOT / "public-data/ct-abdomen-demo", tmp_path / "demo")
    assert_no_race("leaderboard", demo)
