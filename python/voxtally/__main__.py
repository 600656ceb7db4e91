"""`python -m voxtally` runs the command, for where its folder is not on the PATH."""

import os
import sys
from importlib.metadata import files

if __name__ == "__main__":
    command = next(file.locate() for file in files("voxtally") or [] if file.name == "voxtally")
    os.execv(command, ["voxtally", *sys.argv[1:]])
