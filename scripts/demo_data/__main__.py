"""Writes each demo named, or all five, in place of the folder that is there."""

import argparse
import os
import shutil
import subprocess
from pathlib import Path

from . import benchx, ct_abdomen, surgical_video, touchstone, ultrabench2
from .demo import PUBLIC_DATA, Demo

VOXTALLY = os.environ.get("VOXTALLY_BINARY", PUBLIC_DATA.parent / "build/native/bin/voxtally")
MAKERS = {
    "benchx": benchx.make,
    "ct-abdomen": ct_abdomen.make,
    "surgical-video": surgical_video.make,
    "touchstone": touchstone.make,
    "ultrabench2": ultrabench2.make,
}


def write(demo: Demo, parent: Path) -> None:
    folder, files = parent / demo.definition["id"], demo.files()
    if folder.exists():
        shutil.rmtree(folder)
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content)
    for arguments in demo.commands:
        subprocess.run([VOXTALLY, *arguments], cwd=folder, check=True, stdout=subprocess.DEVNULL)
    print(f"{folder.name}: {len(files)} files, {sum(map(len, files.values())) / 1e6:.1f} MB")


def main() -> None:
    parser = argparse.ArgumentParser(prog="scripts/make-demos", description=__doc__)
    parser.add_argument("names", nargs="*", choices=MAKERS)
    parser.add_argument("--out", type=Path, default=PUBLIC_DATA, help="default: public-data")
    arguments = parser.parse_args()
    for name in arguments.names or MAKERS:
        write(MAKERS[name](), arguments.out)


main()
