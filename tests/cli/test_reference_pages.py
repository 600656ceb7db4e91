"""The manual's lists of problem codes and limits follow the source."""

import re

from harness import ROOT

SOURCE = "".join(
    path.read_text() for folder in ("core", "wasm") for path in (ROOT / folder).rglob("*.[ch]pp")
)
CODE = r'"([a-z0-9]+(?:-[a-z0-9]+)*)"'


def codes_in_source():
    """Those given to the field by name, and those that a helper or a Problem takes first."""
    named = re.findall(r"\.code =[^,]*,", SOURCE)
    first = re.findall(r'(?:refuse|fail|add|warn|hint|problem)\w*\(\{?\s*"\w+-[\w-]+",', SOURCE)
    return {code for place in named + first for code in re.findall(CODE, place)}


def codes_in_manual():
    rows = re.findall(
        r"^\| (`.*?) \|", (ROOT / "docs/troubleshooting.md").read_text(), re.MULTILINE
    )
    return {code for row in rows for code in re.findall("`(.*?)`", row)}


def test_every_problem_code_is_explained():
    assert {"grid-mismatch", "no-frames"} <= codes_in_source()
    assert codes_in_source() - codes_in_manual() == set()


def test_every_explained_code_exists():
    assert codes_in_manual() - set(re.findall(CODE, SOURCE)) == set()


def test_every_limit_is_stated():
    limits = re.findall(r"Limit k\w+\{([\d']+),\s*\"(.*?)\"", SOURCE)
    page = (ROOT / "docs/formats.md").read_text()
    assert limits
    for most, what in limits:
        assert f"| {most.replace("'", ',')} | {what} |" in page
