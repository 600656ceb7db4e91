"""The native and WebAssembly command lines write the same bytes, on any number of threads."""

import subprocess

import pytest
from harness import BINARY, ROOT

NATIVE = [BINARY]
NODE = ["node", ROOT / "build/wasm/voxtally-cli.cjs"]
DEMOS = sorted((ROOT / "public-data").glob("*-demo"))
REPORTS = ("json", "cases", "summary")


def written(program, arguments, threads, folder, outputs):
    folder.mkdir()
    flags = [part for name in outputs for part in (f"--{name}", folder / name)]
    done = subprocess.run(
        [*program, *arguments, *flags, "--threads", str(threads)], capture_output=True
    )
    assert done.returncode == 0, done.stderr.decode()
    return {"stdout": done.stdout} | {name: (folder / name).read_bytes() for name in outputs}


def assert_same_everywhere(folder, *arguments, outputs=REPORTS):
    expected = written(NATIVE, arguments, 1, folder / "expected", outputs)
    assert all(expected.values())
    for name, program, threads in [("native", NATIVE, 5), ("node", NODE, 1), ("node", NODE, 3)]:
        found = written(program, arguments, threads, folder / f"{name}-{threads}", outputs)
        differing = [output for output in expected if found[output] != expected[output]]
        assert not differing, f"{name} on {threads} threads; compare the files in {folder}"


@pytest.mark.parametrize("demo", DEMOS, ids=lambda demo: demo.name)
def test_each_demo(demo, tmp_path):
    submission = min((demo / "submissions").iterdir())
    assert_same_everywhere(tmp_path, "score", demo, submission, outputs=(*REPORTS, "html"))


@pytest.mark.parametrize("surface", ["surfel", "voxel", "pooled"])
def test_each_surface_convention(surface, tmp_path):
    demo = ROOT / "public-data/touchstone-demo"
    prediction = demo / "submissions/synthetic-coarse/outside/organs"
    reference = demo / "outside/organs/reference"
    assert_same_everywhere(tmp_path, "compare", reference, prediction, "--surface", surface)


@pytest.mark.parametrize("name", ["word", "kits"])
def test_real_volumes(name, data, tmp_path):
    assert_same_everywhere(
        tmp_path, "compare", data / name / "reference", data / name / "prediction"
    )


def test_real_ranking(data, tmp_path):
    assert_same_everywhere(tmp_path, "rank", data / "touchstone", outputs=("summary", "pairs"))


def test_bad_input_gets_the_same_refusal(tmp_path):
    reference = ROOT / "public-data/touchstone-demo/dev/organs/reference/dev_01.nii.gz"
    truncated = tmp_path / reference.name
    truncated.write_bytes(reference.read_bytes()[:-100])
    native, node = (
        subprocess.run([*program, "compare", reference, truncated], capture_output=True)
        for program in (NATIVE, NODE)
    )
    assert (native.returncode, native.stdout) == (1, b"")
    assert (node.returncode, node.stdout, node.stderr) == (1, b"", native.stderr)
