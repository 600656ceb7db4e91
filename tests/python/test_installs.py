"""The package as it is installed, outside the checkout, and its manual."""

import os
import re
import shutil
import subprocess
import sys
import tarfile
from pathlib import Path

import pytest
from masks import ROOT

PYTHON_311 = ROOT / "build/python-tools/.pixi/envs/py311/bin/python"
BLOCK = re.compile(r"^```python\n(.*?)^```", re.MULTILINE | re.DOTALL)


def run(*command, **options):
    done = subprocess.run(command, capture_output=True, text=True, **options)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


@pytest.fixture(scope="module", params=["wheel", "git"])
def scripts(request, tmp_path_factory):
    """The bin/ of a fresh environment of Python 3.11."""
    (wanted,) = (ROOT / "build/wheels").glob("*-cp311-manylinux*.whl")
    if request.param == "git":
        if not os.environ.get("VOXTALLY_TEST_SOURCE_INSTALL"):
            pytest.skip("VOXTALLY_TEST_SOURCE_INSTALL is not set, since it compiles the core again")
        wanted = f"git+{ROOT.as_uri()}"
    folder = tmp_path_factory.mktemp(request.param)
    run(PYTHON_311, "-m", "venv", folder)
    unprepared = {name: value for name, value in os.environ.items() if "VOXTALLY" not in name}
    run(folder / "bin/pip", "install", "--no-compile", wanted, "nibabel==5.4.2", env=unprepared)
    return folder / "bin"


def test_the_command_and_its_templates(scripts, tmp_path):
    run(scripts / "voxtally", "init", "new", "--template", "benchx", cwd=tmp_path)
    assert (tmp_path / "new/benchmark.json").exists()
    version = run(scripts / "python", "-c", "import voxtally; print(voxtally.__version__)")
    assert version.strip() in run(scripts / "python", "-m", "voxtally", "--version")


def test_real_data_from_arrays(scripts, data, tmp_path):
    script = shutil.copy(Path(__file__).with_name("from_arrays.py"), tmp_path)
    assert run(scripts / "python", script, data, cwd=tmp_path).count("rows") == 4


def test_the_source_distribution_has_what_builds_it():
    (path,) = (ROOT / "build/wheels").glob("*.tar.gz")
    with tarfile.open(path) as archive:
        modes = {member.name.partition("/")[2]: member.mode for member in archive}
    for script in ("scripts/setup", "scripts/build"):
        assert modes[script] & 0o100
    needed = run("git", "ls-files", "core", "cmake", "python", "pixi.toml", "CMake*", cwd=ROOT)
    assert set(needed.split()) <= modes.keys()
    assert not any(name.startswith(("build/", ".pixi/", "node_modules")) for name in modes)


def test_other_libraries_are_not_imported():
    code = "import sys, voxtally; print(*sys.modules)"
    assert not {"torch", "monai", "pandas", "nibabel"} & set(
        run(sys.executable, "-c", code).split()
    )


@pytest.mark.parametrize("page", ["README.md", "docs/python.md"])
def test_the_examples_run(page, tmp_path, monkeypatch):
    """A page's blocks run in order. The README's has the two arrays that it speaks of."""
    (tmp_path / "public-data").symlink_to(ROOT / "public-data")
    monkeypatch.chdir(tmp_path)
    blocks = BLOCK.findall((ROOT / page).read_text())
    assert blocks
    names = {}
    if page == "README.md":
        names = {"reference": [[[0, 1], [1, 1]]] * 2, "prediction": [[[0, 1], [0, 1]]] * 2}
    for block in blocks:
        exec(block, names)
