"""Checks a rule against a before and after pair."""

from collections.abc import Mapping
from pathlib import Path
from tempfile import TemporaryDirectory
from textwrap import dedent

from codemods.cst.nodes import decode, encode
from codemods.engine.patch import make_patch
from codemods.engine.plan import FileChange
from codemods.engine.running import run
from codemods.engine.writing import write
from codemods.rules.base import Rule
from codemods.rules.findings import Finding
from codemods.rules.settings import Settings

__all__ = ["assert_rewrites"]

Files = str | Mapping[str, str]
"""The text of a `CMakeLists.txt`, or texts by relative path."""


def assert_rewrites(
    rule: type[Rule], before: Files, after: Files | None = None, settings: Settings | None = None
) -> list[Finding]:
    """Assert that `rule` turns `before` into `after`, and then finds nothing more to rewrite.

    Without `after`, nothing may change. A text that starts with a line end is dedented, so that
    it can be a triple-quoted string. Returns the findings of the first run. An upgrade rule
    needs `settings` with a `target_version`.
    """
    settings = settings or Settings()
    if rule.job or not rule.is_default:
        settings = settings._replace(rule=(rule.name,))
    with TemporaryDirectory() as scratch:
        root = Path(scratch).resolve()
        for path, data in _files(root, before).items():
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(data)
        plan = write(run(root, settings, rules=[rule]))
        if plan.errors:
            raise AssertionError(
                "\n".join(f"{e.path.name}:{e.line}: {e.message}" for e in plan.errors)
            )
        wanted = _files(root, before if after is None else after)
        got = {path: path.read_bytes() for path in root.rglob("*") if path.is_file()}
        paths = [path for path in sorted({*wanted, *got}) if wanted.get(path) != got.get(path)]
        if wrong := [FileChange(path, wanted.get(path), got.get(path)) for path in paths]:
            raise AssertionError(f"wanted (-), got (+):\n{decode(make_patch(wrong, root))}")
        if again := run(root, settings, rules=[rule]).changes:
            raise AssertionError(f"a second run changes more:\n{decode(make_patch(again, root))}")
        return list(plan.findings)


def _files(root: Path, files: Files) -> dict[Path, bytes]:
    texts = {"CMakeLists.txt": files} if isinstance(files, str) else files
    return {
        root / name: encode(dedent(text[1:]) if text.startswith("\n") else text)
        for name, text in texts.items()
    }
