"""What a listfile is to its project."""

import re
from functools import cached_property

from codemods.model.analyses import Analyses
from codemods.model.scripts import is_toolchain
from codemods.model.template_uses import expands_braces
from codemods.project.discovery import Aside, is_listfile_name
from codemods.project.listfile import Listfile

_FOREIGN = (Aside.VENDORED, Aside.SUBMODULE, Aside.OUTSIDE, Aside.OUTSIDE_LINK)
_PLACEHOLDER = re.compile(r"@\w+@")


class Roles:
    """Each answer is worked out when it is asked for."""

    def __init__(self, analyses: Analyses, file: Listfile) -> None:
        self._analyses, self._file = analyses, file

    @cached_property
    def is_template(self) -> bool:
        file, analyses = self._file, self._analyses
        if not is_listfile_name(file.path.name) and file.path not in analyses.project.paths:
            if not analyses.graph.known_callers(file):
                return True
        # A computed path may fit any CMakeLists.txt, also one that is run as it is.
        if file.is_directory and not (
            _PLACEHOLDER.search(file.text) and file.path in analyses.templates.own_inputs
        ):
            return False
        return analyses.templates.is_template(file.path)

    @property
    def has_references_filled(self) -> bool:
        """Whether it may be a template in which `${name}` is filled in, as `@name@` is."""
        sites = self._analyses.templates.commands_naming(self._file.path)
        return any(map(expands_braces, sites))

    @property
    def is_script(self) -> bool:
        return self._file in self._analyses.scripts

    @property
    def is_installed(self) -> bool:
        return not self._file.is_directory and self._file in self._analyses.installed

    @cached_property
    def is_toolchain(self) -> bool:
        return is_toolchain(self._file)

    @property
    def is_vendored(self) -> bool:
        return self._file.aside in _FOREIGN
