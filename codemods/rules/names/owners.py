"""Whether a path, an address or a variable is named after the project that owns an option."""

import re
from collections.abc import Collection, Sequence
from typing import NamedTuple

from codemods.model.use import Use
from codemods.project.listfile import Site
from codemods.project.project import Project

_WORD = re.compile(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+")
# What stands beside a project's name in `$KITE_SOURCE_DIR`, or alone in `/path/to/source`.
_FILLER = re.compile(
    r"src|sources?|s|dir(ectory|name)?|folder|path|to|of|the|your|root|top|level|base|home|here|abs"
    r"|project|repo(sitory)?|checkout|work(space|ing)?|github|travis|appveyor|circle|ci|env|pwd|cd"
    r"|matrix|current|scripts?|bash|build|cmake|tmp|temp|usr|local|opt|code|dp|lib|v|x|y|z|version|ver"
    r"|git|tar|t?[gx]z|bz|startdir|(src|source|build|top|work|root|base|cur|run)dir|pkg(name|ver)"
    r"|do|run|dh|auto|configure"
)
_HOST = re.compile(r"\S*?git(hub|lab)\.com[/:][^/]+/|\w+://[^/]+/|^g[hl]:[^/]+/")


class Owner(NamedTuple):
    """The project whose option is renamed. Without `names`, it may be any."""

    names: Collection[str]
    is_built_here: bool
    """Whether a command that names no project reaches it."""
    is_this_tree: bool = False
    """Its code is among the given files, so that none of its releases has the new name yet."""
    is_renamed_now: bool = False
    """Afterwards, prose that has the old name may well mean the old name."""

    def is_called(self, word: str) -> bool:
        word = re.sub(r"[#@].*|(?<=.)\.zip$", "", word)
        found = subject(word)
        return any(
            found == subject(name) if found else word.lower() == name.lower() for name in self.names
        )

    def is_in(self, address: str) -> bool:
        """An account on a forge may have the project's name, and hold others."""
        return any(map(self.is_called, re.split(r"[/\\\s]", _HOST.sub(" ", address))))


def owner_of(project: Project, uses: Sequence[Use], is_renamed_now: bool = False) -> Owner:
    """The project among the given paths that declares a name, with those around it."""
    homes = [use for use in uses if use.declares] or [use for use in uses if not use.via]
    names = {project.base.name}
    for use in homes:
        for root in project.roots(use.site.file):
            names.update(root.plain_names(), [root.folder.name])
    return Owner(names, True, True, is_renamed_now)


def project_names(project: Project, site: Site) -> list[str]:
    """Of the projects around a command, from the inside out."""
    return [name for root in project.roots(site.file) for name in root.plain_names()]


def subject(word: str) -> str:
    """What is left of a name without versions and filler. Empty if it could be any project's."""
    words = (found.lower() for found in _WORD.findall(word))
    return "".join(w for w in words if not _FILLER.fullmatch(w)).removeprefix("lib")
