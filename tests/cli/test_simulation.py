import subprocess
import sys

from harness import BINARY, ROOT


def test_intervals_cover_and_tests_stay_quiet_in_a_short_simulation():
    command = [
        sys.executable,
        ROOT / "scripts/simulation.py",
        "--trials",
        "100",
        "--binary",
        BINARY,
    ]
    done = subprocess.run(command, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
    assert done.stdout.count("cover: ") == 3
    assert [done.stdout.count(f"{kind}: ") for kind in ("few", "rare", "calibration")] == [
        20,
        15,
        3,
    ]
    assert done.stdout.count("alarm: ") == 13
