"""Joins the reports of a run's shards, with their patches and pull request texts."""

import re
import shutil
from collections.abc import Sequence
from itertools import zip_longest
from pathlib import Path
from typing import NamedTuple

from codemods.bulk.report import Report
from codemods.bulk.workspace import PATCHES, PULL_REQUESTS, REPORT_JSON
from codemods.errors import UsageError

_FILE_NAME = re.compile(rf"({PATCHES}|{PULL_REQUESTS})/[\w-]+\.\w+")


class Merged(NamedTuple):
    report: Report
    missing_files: list[Path]


def merge_reports(sources: Sequence[Path], output: Path) -> Merged:
    """Each source is a `report.json` or its folder. Writes the joined report into `output`."""
    paths = [source / REPORT_JSON if source.is_dir() else source for source in sources]
    reports = {path: Report.read(path) for path in paths}
    first = reports[paths[0]]
    total = first.shard.total if first.shard else 1
    by_number: dict[int, Path] = {}
    for path, report in reports.items():
        number, of = report.shard or (1, 1)
        if (report.run, of) != (first.run, total):
            cause = "its repositories, branch or number of shards differ"
            raise UsageError(f"{path}: not from the same run as {paths[0]}: {cause}")
        if (other := by_number.setdefault(number, path)) != path:
            raise UsageError(f"{path}: the same shard as {other}")
        if (output / REPORT_JSON).resolve() == path.resolve():
            raise UsageError(f"{path}: --output would overwrite this report; name another folder")
        for name in (name for row in report.rows for name in row.files):
            if not _FILE_NAME.fullmatch(name):
                raise UsageError(f"{path}: '{name}' is not a file of a workspace")
    output.mkdir(parents=True, exist_ok=True)
    missing_files = [
        path.parent / name
        for path, report in reports.items()
        for row in report.rows
        for name in row.files
        if not _copy(path.parent / name, output / name)
    ]
    # Shards are dealt out in turn, so this is the manifest's order.
    turns = zip_longest(*(reports[path].rows for _, path in sorted(by_number.items())))
    missing = [number for number in range(1, total + 1) if number not in by_number]
    merged = Report([row for turn in turns for row in turn if row], first.run, None, missing)
    merged.write(output)
    return Merged(merged, missing_files)


def _copy(source: Path, target: Path) -> bool:
    if source.is_symlink() or not source.is_file():
        return False
    target.parent.mkdir(exist_ok=True)
    if not (target.exists() and target.samefile(source)):
        shutil.copyfile(source, target)
    return True
