"""Writes each golden case's `after` and findings: .venv/bin/python scripts/update_golden.py"""

import shutil
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

GOLDEN = Path(__file__).resolve().parent.parent / "golden"


def update(case):
    with TemporaryDirectory() as folder:
        tree = shutil.copytree(case, Path(folder, "case")) / "before"
        findings = subprocess.check_output([sys.executable, "-m", "codemods", "apply"], cwd=tree)
        shutil.rmtree(case / "after", ignore_errors=True)
        shutil.copytree(tree, case / "after")
    (case / "findings.txt").write_bytes(findings.replace(b"\r\n", b"\n"))


if __name__ == "__main__":
    for before in sorted(GOLDEN.glob("*/*/before")):
        update(before.parent)
