"""The report of a run: `report.json` for programs, `report.md` for people."""

import json
from collections import Counter
from dataclasses import dataclass, field
from pathlib import Path
from urllib.parse import quote

import codemods.checks as checks
from codemods.bulk import sections
from codemods.bulk.files import as_json, write_whole
from codemods.bulk.rows import Count, Row, Status, Verification
from codemods.bulk.tasks import Shard
from codemods.bulk.workspace import REPORT_JSON, REPORT_MARKDOWN
from codemods.errors import UsageError
from codemods.markdown import block, code, plain, table
from codemods.version import __version__

VERSION = 1
_MOST_ITEMS = 100


@dataclass
class Report:
    rows: list[Row]
    run: str
    """The same for all shards of one run."""
    shard: Shard | None = None
    missing_shards: list[int] = field(default_factory=list)

    @property
    def statuses(self) -> dict[str, int]:
        counts = Counter(row.status for row in self.rows)
        return {status.value: counts[status] for status in Status}

    @property
    def succeeded(self) -> bool:
        undone = (Status.HELD, Status.FAILED, Status.PENDING)
        return not self.missing_shards and all(row.status not in undone for row in self.rows)

    @property
    def counts(self) -> dict[str, Count]:
        totals: dict[str, Count] = {}
        for rule, count in (item for row in self.rows for item in row.counts.items()):
            total = totals.setdefault(rule, Count())
            total.fixed += count.fixed
            total.left += count.left
        return dict(sorted(totals.items()))

    @property
    def summary(self) -> str:
        total = f"{len(self.rows):,} repositor{'y' if len(self.rows) == 1 else 'ies'}"
        parts = [f"{number:,} {status}" for status, number in self.statuses.items() if number]
        text = f"{total}: {', '.join(parts)}." if parts else f"{total}."
        missing = ", ".join(map(str, self.missing_shards))
        return f"{text} Shards with no report: {missing}." if missing else text

    def as_json(self) -> str:
        head = {"version": VERSION, "tool_version": __version__, "run": self.run}
        shard = self.shard._asdict() if self.shard else None
        shards = {"shard": shard, "missing_shards": self.missing_shards}
        totals = {"statuses": self.statuses, "counts": self.counts}
        return as_json({**head, **shards, **totals, "repositories": self.rows})

    def as_markdown(self) -> str:
        shard = f" (shard {self.shard.number} of {self.shard.total})" if self.shard else ""
        parts = [f"# cmake-codemod bulk{shard}", self.summary]
        if counts := self.counts:
            totals = [(code(rule), f"{c.fixed:,}", f"{c.left:,}") for rule, c in counts.items()]
            parts.append(table(("Rule", "Changes", "Left for a person"), totals))
        header = ("Repository", "Status", "Changes", "Left", "Verification", "Files")
        rows = sorted(self.rows, key=lambda row: row.status is not Status.FAILED)
        parts.append(table(header, map(_cells, rows)))
        parts += [paragraph for row in rows for paragraph in _details(row)]
        return "\n\n".join(parts) + "\n"

    def write(self, folder: Path) -> None:
        write_whole(folder / REPORT_MARKDOWN, self.as_markdown())
        write_whole(folder / REPORT_JSON, self.as_json())

    @classmethod
    def read(cls, path: Path) -> "Report":
        try:
            data = json.loads(path.read_bytes())
            if isinstance(data["version"], int) and data["version"] > VERSION:
                raise UsageError(f"it has version {data['version']}; upgrade cmake-codemod")
            shard = data["shard"] and Shard(
                int(data["shard"]["number"]), int(data["shard"]["total"])
            )
            rows = checks.list_of(Row.from_json)("repositories", data["repositories"])
            return cls(rows, str(data["run"]), shard)
        except UsageError as error:
            raise UsageError(f"{path}: cannot read the report: {error}") from error
        except OSError as error:
            raise UsageError(f"{path}: cannot read the report: {error.strerror}") from error
        except (ValueError, KeyError, TypeError, RecursionError) as error:
            cause = f"it has no key {error}" if isinstance(error, KeyError) else str(error)
            raise UsageError(f"{path}: not a report of cmake-codemod bulk: {cause}") from error


def _cells(row: Row) -> list[str]:
    links = [f"[patch]({quote(row.patch)})"] if row.patch else []
    if row.pull_request:
        links.append(f"[pull request]({quote(row.pull_request.body_file)})")
    return [
        code(row.name),
        _status(row),
        ", ".join(f"{plain(rule)} {c.fixed:,}" for rule, c in row.counts.items() if c.fixed),
        f"{len(row.left):,}" if row.left else "",
        _verdict(row.verification) if row.verification else "",
        ", ".join(links),
    ]


def _status(row: Row) -> str:
    if row.status is Status.HELD:
        return f"**held** by {plain(', '.join(row.held_by))}; {row.progress}"
    return "**failed**" if row.status is Status.FAILED else row.status.value


def _verdict(result: Verification) -> str:
    coverage = result.coverage
    return plain(result.outcome) + (
        f", {coverage.ran} of {coverage.changed} ran" if coverage else ""
    )


def _details(row: Row) -> list[str]:
    parts = [block(row.error)] if row.error else []
    if row.errors[1:]:
        parts += ["Errors:", sections.remarks(row.errors, _MOST_ITEMS)]
    if result := row.verification:
        has_gaps = result.notes or result.accepted or (result.coverage and result.coverage.not_run)
        if result.outcome != "identical" or has_gaps:
            parts += sections.verification(result, _MOST_ITEMS)
    if row.left:
        parts += ["Left for a person:", sections.remarks(row.left, _MOST_ITEMS)]
    parts += [f"Note: {plain(note)}" for note in row.notes]
    place = code(row.url) + (f", branch {code(row.branch)}" if row.commits else "")
    return [f"## {code(row.name)}", place, *parts] if parts else []
