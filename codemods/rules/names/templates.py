"""Which templates can take a variable's new name."""

from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path

from codemods.model.model import Model
from codemods.model.use import Use
from codemods.project.file_search import files_matching
from codemods.project.listfile import Site
from codemods.rules.names.other_files.kinds import FileKind, kind_of
from codemods.rules.names.uses import may_edit, takes_lines


def with_own_templates(model: Model, rule: str, old: str, uses: Sequence[Use]) -> list[Use]:
    """A template that takes the new name is one use, in all the commands that fill it in."""
    found = []
    by_template: dict[Path, list[Use]] = defaultdict(list)
    for use in uses:
        if use.placeholders:
            by_template[use.placeholders.path].append(use)
        else:
            found.append(use)
    for path, fillers in by_template.items():
        sites = tuple(use.site for use in fillers)
        if _is_own_template(model, rule, old, path, sites):
            found.append(fillers[0]._replace(via="", places=sites))
        else:
            found += fillers
    return found


def _is_own_template(
    model: Model, rule: str, old: str, path: Path, fillers: Sequence[Site]
) -> bool:
    """Whether it may be edited, and nothing but the project's own CMake code fills it in."""
    for site in fillers:
        if not (may_edit(site, rule) and takes_lines(model, site)) or model.binder(site, old):
            return False
    texts = model.other_files_with(old)
    for other, text in texts.items():
        kind = kind_of(model.project, other)
        may_fill = kind is FileKind.OTHER_BUILD or (kind is FileKind.SCRIPT and path.name in text)
        if may_fill and other != path:
            return False
    # Autoconf also fills in names that its script does not spell, such as `prefix` and `VERSION`.
    if any(path.stem in script for script in model.analysis(_autoconf_scripts)):
        return False
    return model.analysis(_may_be_edited, path, texts.get(path, ""))


def _autoconf_scripts(model: Model) -> list[str]:
    return list(files_matching(model.project, ("configure.ac", "configure.in"), ["AC_"]).values())


def _may_be_edited(model: Model, path: Path, text: str) -> bool:
    return bool(model.project.editable({path: text}))
