#!/usr/bin/env python3
"""Makes a benchmark folder from real, public data. It needs only Python 3.9 or later.

Each file is pinned by commit and SHA-256 in public-data/real/NAME/sources.json.
"""

import argparse
import hashlib
import json
import shutil
import sys
import urllib.parse
import urllib.request
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

DEFINITIONS = Path(__file__).resolve().parents[1] / "public-data/real"
TIMEOUT_SECONDS = 60


class Pinned(NamedTuple):
    url: str
    path: str
    size: int
    sha256: str

    def matches(self, content: bytes) -> bool:
        return hashlib.sha256(content).hexdigest() == self.sha256

    def is_at(self, path: Path) -> bool:
        fits = path.is_file() and path.stat().st_size == self.size
        return fits and self.matches(path.read_bytes())


def pinned_files(definition: Path) -> Iterator[Pinned]:
    for source in json.loads((definition / "sources.json").read_text("utf-8"))["sources"]:
        root = f"https://raw.githubusercontent.com/{source['repository']}/{source['commit']}"
        for file in source["files"]:
            url = f"{root}/{urllib.parse.quote(file['from'])}"
            yield Pinned(url, file["to"], file["size"], file["sha256"])


def download(file: Pinned) -> bytes:
    try:
        with urllib.request.urlopen(file.url, timeout=TIMEOUT_SECONDS) as response:
            content: bytes = response.read(file.size + 1)
    except OSError as error:
        sys.exit(f"error: {file.url}: {error}. Run this again to resume, or give --from.")
    if not file.matches(content):
        sys.exit(f"error: {file.url} does not have the SHA-256 {file.sha256}.")
    return content


def find_copy(file: Pinned, candidates: list[Path]) -> bytes:
    for path in candidates:
        if file.is_at(path):
            return path.read_bytes()
    sys.exit(f"error: no local file has the SHA-256 {file.sha256} of {file.path}.")


def write_atomically(path: Path, content: bytes) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    partial = path.with_name(f".{path.name}.partial")
    partial.write_bytes(content)
    partial.replace(path)


def copy_definition(definition: Path, folder: Path) -> None:
    """Leaves alone what an earlier run wrote, since it may have been edited."""
    for path in definition.rglob("*.json"):
        target = folder / path.relative_to(definition)
        if not target.exists():
            target.parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(path, target)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("name", choices=sorted(path.name for path in DEFINITIONS.iterdir()))
    parser.add_argument("folder", type=Path, help="where to write the benchmark")
    parser.add_argument(
        "--from",
        dest="local",
        type=Path,
        metavar="FOLDER",
        help="take the files from here, in any layout, and download nothing",
    )
    arguments = parser.parse_args()
    definition = DEFINITIONS / arguments.name
    print("Licence:", json.loads((definition / "benchmark.json").read_text("utf-8"))["licence"])

    candidates = sorted(arguments.local.rglob("*")) if arguments.local else []
    files = list(pinned_files(definition))
    for file in files:
        target = arguments.folder / file.path
        if not file.is_at(target):
            write_atomically(
                target, find_copy(file, candidates) if arguments.local else download(file)
            )
    copy_definition(definition, arguments.folder)
    print(f"{len(files)} files in {arguments.folder} match their hashes.")


if __name__ == "__main__":
    main()
