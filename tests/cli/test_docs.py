"""Runs the `console` blocks of the manual.

A page's commands run in order in one shell, in a folder that holds a copy of public-data/. Each
must succeed, unless the output shown has a line that starts with `error`. Each line of output shown
must appear, in order, with `...` standing for any text.
"""

import os
import re
import shutil
import subprocess
from dataclasses import dataclass, field

import pytest
from harness import BINARY, ROOT

BLOCK = re.compile(r"^( *)```console\n(.*?)^\1```", re.MULTILINE | re.DOTALL)
PAGES = [
    page
    for page in sorted([*ROOT.glob("*.md"), *ROOT.glob("docs/**/*.md")])
    if BLOCK.search(page.read_text())
]
END = "\x1e"


@dataclass
class Step:
    command: str
    shown: list = field(default_factory=list)

    def continues(self):
        """After a backslash, or inside a here-document."""
        opened = re.search(r"<<-? ?'?(\w+)'?", self.command)
        return self.command.endswith("\\") or (
            opened and f"\n{opened[1]}\n" not in self.command + "\n"
        )


def steps_of(text):
    steps = []
    for indent, block in BLOCK.findall(text):
        for line in (line.removeprefix(indent) for line in block.splitlines()):
            if steps and steps[-1].continues():
                steps[-1].command += "\n" + line
            elif line.startswith("$ "):
                steps.append(Step(line[2:]))
            elif line.strip():
                steps[-1].shown.append(line)
    return steps


def check_page(text, folder):
    steps = steps_of(text)
    script = "".join(f"{step.command}\nprintf '{END}%d{END}' $?\n" for step in steps)
    transcript = subprocess.run(
        ["bash", "-o", "pipefail", "-c", script],
        cwd=folder,
        env=os.environ | {"PATH": f"{BINARY.parent}:{os.environ['PATH']}", "HOME": str(folder)},
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
        timeout=300,
    ).stdout.split(END)
    for step, output, status in zip(steps, transcript[:-1:2], transcript[1::2], strict=True):
        context = f"$ {step.command}\n{output}"
        assert (status != "0") == any(line.startswith("error") for line in step.shown), context
        remaining = (" ".join(line.split()) for line in output.splitlines())
        for line in step.shown:
            pattern = ".*".join(re.escape(" ".join(part.split())) for part in line.split("..."))
            found = pattern == ".*" or any(re.fullmatch(pattern, real) for real in remaining)
            assert found, f"The page shows\n{line}\nbut the output is\n{context}"


@pytest.mark.parametrize("page", PAGES, ids=lambda page: str(page.relative_to(ROOT)))
def test_page(page, tmp_path):
    shutil.copytree(ROOT / "public-data", tmp_path / "public-data")
    check_page(page.read_text(), tmp_path)


@pytest.mark.parametrize(
    "block", ["$ false\n$ true\n", "$ echo 0.91\n0.92\n", "$ echo error\nerror\n"]
)
def test_a_wrong_page_fails(block, tmp_path):
    with pytest.raises(AssertionError):
        check_page(f"```console\n{block}```\n", tmp_path)
