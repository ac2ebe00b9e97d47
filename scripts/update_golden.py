"""Writes each golden case's `after` and findings: .venv/bin/python scripts/update_golden.py"""

import shutil
import subprocess
import sys
from pathlib import Path
from subprocess import PIPE
from tempfile import TemporaryDirectory

GOLDEN = Path(__file__).resolve().parent.parent / "golden"


def update(case):
    with TemporaryDirectory() as folder:
        tree = shutil.copytree(case, Path(folder, "case")) / "before"
        done = subprocess.run([sys.executable, "-m", "codemods", "apply"], cwd=tree, stdout=PIPE)
        if done.returncode > 1:  # With 1, an upgrade is held.
            sys.exit(f"{case} fails")
        shutil.rmtree(case / "after", ignore_errors=True)
        shutil.copytree(tree, case / "after")
    (case / "findings.txt").write_bytes(done.stdout.replace(b"\r\n", b"\n"))


if __name__ == "__main__":
    for before in sorted(GOLDEN.glob("*/*/before")):
        update(before.parent)
