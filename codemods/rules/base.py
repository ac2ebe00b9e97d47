"""What every rule, built in or a user's, is made of."""

import re
from collections.abc import Callable, Sequence
from functools import cached_property
from itertools import pairwise
from pathlib import Path
from typing import TYPE_CHECKING, ClassVar, NamedTuple

from codemods.cst.nodes import Node
from codemods.language.policies import Version, VersionRange
from codemods.project.edits import Edit
from codemods.project.listfile import Listfile, Site
from codemods.project.project import Project
from codemods.rules.findings import Finding, Fix, Need
from codemods.rules.settings import Settings, parse_target

if TYPE_CHECKING:
    from codemods.model.model import Model

_RAISES_THE_MINIMUM = "minimum-version"


class Description(NamedTuple):
    """What a commit and a pull request say of a rule's changes."""

    subject: str
    paragraphs: Sequence[str] = ()


class Rule:
    """The base of all rules. The docstring of a rule is its manual page.

    A rule defines `visit_X` and `leave_X` as a `Visitor` does, or `check_project`, and calls
    `report`. One instance serves a whole run.
    """

    name: ClassVar[str]
    triggers: ClassVar[Sequence[str]] = ()
    """Only files that hold one of these texts, in any case, are visited; all if empty."""
    is_default: ClassVar[bool] = True
    """False for a rule that runs only when `--rule` names it."""
    is_upgrade: ClassVar[bool] = False
    """True for a rule that runs only with a target version, which it finds in `self.target`."""
    job: ClassVar[str] = ""
    """The field of `Settings` whose job it carries out. It does not run while that is empty."""
    joins: ClassVar[str] = ""
    """The same for a rule that is part of a job, and that `--rule` can also run by itself."""
    subject: ClassVar[str] = ""
    """The subject of a commit with this rule's changes."""
    order: ClassVar[int] = 100
    """Built-in rules are listed, and their changes committed, in this order."""

    file: Listfile
    """The file being visited."""
    peers: Sequence[str] = ()
    """The names of all the rules that run with this one."""
    consult: Callable[[str], list[Finding]]
    """What the rule of this name finds, also where it is skipped or suppressed."""
    fixes_so_far: Callable[[], list[Finding]]
    """The changes that the rules of a lower `order` will make, as far as their needs are met."""

    def __init_subclass__(cls) -> None:
        if cls.is_upgrade:
            cls.job = "target_version"

    def __init__(self, project: Project, settings: Settings) -> None:
        self.project, self.settings = project, settings
        self.findings: list[Finding] = []
        self.suppressed: list[Finding] = []
        """What a comment in the code silences. Only `consult` gives it."""
        self.notes: list[str] = []
        """Lines for the run's summary."""

    @cached_property
    def model(self) -> "Model":
        """What the project's code means. All rules of a run share it."""
        model = model_of(self.project, self.settings)
        return model.with_templates if self.is_upgrade else model

    @cached_property
    def target(self) -> VersionRange:
        """The version to upgrade to. No rewrite may need a CMake newer than its `lower` end."""
        return parse_target(self.settings.target_version or "")

    @classmethod
    def has_work(cls, settings: Settings) -> bool:
        """Whether the settings ask for the rule's job, if it has one."""
        job = cls.job or cls.joins
        return not job or bool(getattr(settings, job))

    def wants(self, file: Listfile) -> bool:
        """Whether `file` is worth parsing for this rule's `visit_X` methods."""
        return not self.triggers or any(text.lower() in file.lowered for text in self.triggers)

    def check_project(self) -> None:
        """Runs once, after all files were visited."""

    def site(self, node: Node) -> Site:
        """The command of the current file that is, or holds, `node`."""
        site = self.file.site_at(node.offset)
        if site is None:
            raise ValueError("this node is in no command of the current file")
        return site

    def report(
        self,
        node: Node,
        message: str,
        *edits: Edit,
        file: Listfile | None = None,
        unsafe: bool = False,
        required: bool = False,
        **details: str,
    ) -> None:
        """Report a finding at `node`. With `edits` it is a change, made whole or not at all.

        An `unsafe` change is made only if the user asks for unsafe fixes. If a `required` finding
        is left, the job is not carried out, and `apply` exits with 1.
        """
        file = file or self.file
        if not all(isinstance(text, str) for text in (message, *details.values())):
            raise TypeError("a finding's message and details must be strings")
        _check_edits(edits)
        position = file.position(node.offset)
        finding = Finding(
            self.name, file.path, *position, message, edits, details, node.offset, unsafe=unsafe
        )
        finding.required = required
        if file.is_suppressed(self.name, node.offset):
            self.suppressed.append(finding)
        else:
            self.findings.append(finding)

    def report_since(
        self,
        version: Version,
        node: Node,
        message: str,
        *edits: Edit,
        file: Listfile | None = None,
        unsafe: bool = False,
    ) -> None:
        """Report an upgrade rule's change whose code needs this version of CMake.

        It is left if the target is older, or if the run holds the project's minimum below it.
        """
        file, count = file or self.file, len(self.findings)
        too_new = f"{message}. That needs CMake {VersionRange(version, version)}"
        files = [file, *(root.file for root in self.project.roots(file))]
        stating = next((each for each in files if each.calls("cmake_minimum_required")), None)
        if version > self.target.lower:
            self.report(node, f"{too_new}: raise --target-version", file=file)
        elif not stating or (self.project.minimum_version(file) or version) >= version:
            self.report(node, message, *edits, file=file, unsafe=unsafe)
        elif _RAISES_THE_MINIMUM not in self.peers:
            message = f"{too_new}, which the project's minimum version does not say yet"
            self.report(node, message, *edits, file=file, unsafe=unsafe)
        else:
            self.report(node, message, *edits, file=file, unsafe=unsafe)
            need = Need(_RAISES_THE_MINIMUM, stating.path, version=version)
            message = f"{too_new}: run again once the minimum version can be raised to it"
            if len(self.findings) > count:  # It is not suppressed.
                found = self.findings.pop()
                left = found.without_edits()
                left.message = message
                self.findings.append(
                    found.with_fix(Fix(edits, unsafe, needs=(need,), otherwise=(left,)))
                )

    @classmethod
    def manual(cls) -> str:
        """The rule's page, in Markdown."""
        from inspect import cleandoc

        return f"# {cls.name}\n\n{cleandoc(cls.__doc__ or 'This rule has no description.')}\n"

    @classmethod
    def summary(cls) -> str:
        return " ".join(cls.manual().split("\n\n")[1].split())

    @classmethod
    def describe(cls, fixes: Sequence[Finding]) -> Description:
        """By default the summary, and the first paragraph under the manual's heading Why."""
        subject = cls.subject or f"Apply {cls.name} to the CMake files"
        if not cls.__doc__:
            return Description(subject)
        why = re.search(r"(?ms)^#+ Why\n+(.+?)(?:\n\n|\Z)", cls.manual())
        return Description(subject, [cls.summary(), *([" ".join(why[1].split())] if why else [])])


def model_of(project: Project, settings: Settings) -> "Model":
    # Most runs on a few files never ask, and importing the model takes longer than they do.
    from codemods.model.model import Model

    if not isinstance(model := project.shared.get("model"), Model):
        model = project.shared["model"] = Model(project, settings.commands)
    return model


def model_of_run(project: Project, settings: Settings) -> "Model":
    """In an upgrade, the model that its rules have worked on, so that no second one is built."""
    model = model_of(project, settings)
    return model.with_templates if settings.target_version else model


def _check_edits(edits: Sequence[Edit]) -> None:
    for edit in edits:
        if not (isinstance(edit, Edit) and isinstance(edit.text, str)):
            raise TypeError(f"expected an edit such as self.file.replace(node, code), not {edit!r}")
        if not (isinstance(edit.path, Path) and edit.path.is_absolute()):
            raise TypeError("an edit's path must be an absolute Path")
        if not 0 <= edit.start <= edit.end:
            raise ValueError("an edit's offsets are out of order, or of a node that was not parsed")
    for first, second in pairwise(sorted(set(edits))):
        if first.path == second.path and second.start < first.end:
            raise ValueError("two edits of one finding overlap")
