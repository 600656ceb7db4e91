"""What these tests share. They take the release files from build/dist/: run scripts/package."""

import re
import subprocess

import pytest
from harness import ROOT


@pytest.fixture(scope="session")
def run():
    def run(*command, **options):
        done = subprocess.run(command, capture_output=True, text=True, **options)
        assert done.returncode == 0, done.stdout + done.stderr
        return done.stdout

    return run


@pytest.fixture(scope="session")
def released(run):
    def released(pattern):
        (file,) = (ROOT / "build/dist").glob(pattern)
        assert f"{file.name}: OK" in run("sha256sum", "--check", "SHA256SUMS", cwd=file.parent)
        return file

    return released


@pytest.fixture(scope="session")
def example():
    """The block of a page of the manual that is in a language and holds a word."""

    def example(language, word, name="install.md"):
        page = (ROOT / "docs" / name).read_text()
        blocks = re.findall(rf"^```{language}\n(.*?)^```", page, re.MULTILINE | re.DOTALL)
        (block,) = (block for block in blocks if word in block)
        return block

    return example


@pytest.fixture(params=["synthetic", "real"])
def pair(request):
    """A reference volume and its prediction."""
    if request.param == "real":
        word = request.getfixturevalue("data") / "word"
        return word / "reference/word_0014.nii.gz", word / "prediction/word_0014.nii.gz"
    demo = ROOT / "public-data/touchstone-demo"
    return demo / "dev/organs/reference", demo / "submissions/synthetic-precise/dev/organs"
