"""One rename of a variable, a command or a target, as it is worked out."""

from collections.abc import Sequence

from codemods.language.signatures import keywords_of
from codemods.model.use import Use
from codemods.project.edits import Edit
from codemods.project.listfile import Site
from codemods.rules.names.other_files.mentions import Mention
from codemods.rules.names.uses import CannotRename, some


class Change:
    def __init__(self, old: str, new: str, uses: list[Use], keeps_old_name: bool) -> None:
        self.old, self.new, self.uses = old, new, uses
        self.keeps_old_name = keeps_old_name
        """Whether something may go on standing under the old name, such as an `ALIAS`."""
        self.is_own = True
        """False where the name is a library's, or was renamed before and has come back."""
        self.edits: list[Edit] = []
        self.doubts: list[str] = []
        """Why the edits may change a build. With any, they need `--unsafe-fixes`."""
        self.remarks: list[str] = []
        self.mentions: list[Mention] = []
        """The places that may mean the name, which are left to a person."""

    def respell(self, site: Site, offset: int, text: str, new: str = "") -> None:
        if self.new in keywords_of(site.name) and site.file.text[offset - 1] not in "{@":
            raise CannotRename(f"{self.new} is a keyword of {site.command.name}()")
        self.edits.append(Edit(site.file.path, offset, offset + len(text), new or self.new))

    def refusal(self, kind: str, why: str) -> str:
        return f"the {kind} {self.old} is not renamed to {self.new}: {why}"

    def message(self, kind: str, partners: Sequence[str], unsafe_fixes: bool) -> str:
        if self.doubts and not unsafe_fixes:
            return self.refusal(kind, self.doubts[0])
        parts = [f"rename the {kind} {self.old} to {self.new}", *dict.fromkeys(self.remarks)]
        if not self.is_own:
            parts[0] = f"the {kind} {self.old} has been renamed; use {self.new}"
        if partners:
            parts.append(f"it goes together with {some(partners)}")
        if self.doubts:
            parts.append(f"check it, as {self.doubts[0]}")
        return "; ".join(parts)
