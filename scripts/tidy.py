"""Runs clang-tidy over core/ and tests/. Call it as `scripts/test tidy`.

clang-tidy spends most of its time in library headers, so the sources that share their flags are
included into one file and checked together. A source whose file-local names clash with an earlier
one's does not compile there, and goes into another batch.
"""

import argparse
import json
import re
import shlex
import subprocess
import sys
import tempfile
from collections import defaultdict
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
DIAGNOSTIC = re.compile(r"^(?=\S+:\d+:\d+: (?:error|warning): )", re.MULTILINE)

type Command = tuple[str, ...]


def sources_by_command(build: Path) -> dict[Command, list[str]]:
    groups = defaultdict(list)
    for entry in json.loads((build / "compile_commands.json").read_text()):
        if any(Path(entry["file"]).is_relative_to(ROOT / folder) for folder in ("core", "tests")):
            words = shlex.split(entry["command"])
            groups[tuple(words[: words.index("-o")])].append(entry["file"])
    return groups


def run_together(command: Command, sources: list[str]) -> list[str]:
    """The diagnostics, each with its notes."""
    with tempfile.TemporaryDirectory() as folder:
        batch = Path(folder, "batch.cpp")
        batch.write_text("".join(f'#include "{source}"\n' for source in sources))
        arguments = [*command, "-ferror-limit=0", "-c", str(batch)]
        entry = {"directory": folder, "file": str(batch), "arguments": arguments}
        Path(folder, "compile_commands.json").write_text(json.dumps([entry]))
        tidy = ["clang-tidy", "--quiet", f"--config-file={ROOT}/.clang-tidy", "-p", folder, batch]
        done = subprocess.run(list(map(str, tidy)), capture_output=True, text=True)
    diagnostics = DIAGNOSTIC.split(done.stdout)[1:]
    return diagnostics or ([done.stdout + done.stderr] if done.returncode else [])


def check(command: Command, sources: list[str]) -> list[str]:
    diagnostics = run_together(command, sources)
    errors = [text for text in diagnostics if "[clang-diagnostic-error]" in text]
    if not errors or len(sources) == 1:
        return diagnostics
    # The first source has nothing before it to clash with, so each round is smaller.
    clashing = [source for source in sources[1:] if any(e.startswith(source) for e in errors)]
    if not clashing or any(error.startswith(sources[0]) for error in errors):
        middle = len(sources) // 2
        return check(command, sources[:middle]) + check(command, sources[middle:])
    kept = [
        text for text in diagnostics if text not in errors and not text.startswith(tuple(clashing))
    ]
    return kept + check(command, clashing)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("build", type=Path, help="the folder of compile_commands.json")
    parser.add_argument("--jobs", type=int, default=1)
    arguments = parser.parse_args()
    groups = sources_by_command(arguments.build)
    with ThreadPoolExecutor(arguments.jobs) as pool:
        findings = {text for found in pool.map(check, groups, groups.values()) for text in found}
    print(*sorted(findings), sep="", end="")
    print(f"clang-tidy: {sum(map(len, groups.values()))} files, {len(findings)} findings")
    return 1 if findings or not groups else 0


if __name__ == "__main__":
    sys.exit(main())
