"""From where the variable can be seen that a write sets."""

from codemods.language.roles import Access
from codemods.model.call_graph import is_below
from codemods.model.calls import Write
from codemods.model.effects import Effects
from codemods.project.listfile import Listfile, Site, Unit

_LEAVES_ITS_SCOPE = Access.PARENT | Access.CACHE


def hides_scope(write: Write, effects: Effects) -> bool:
    """As in `set(x 1 ${scope})`."""
    return _may_hide(write, "PARENT_SCOPE", effects) or _may_hide(write, "CACHE", effects)


def _may_hide(write: Write, keyword: str, effects: Effects) -> bool:
    site = write.site
    if site.name not in ("set", "unset") or site.words[-1] == "PARENT_SCOPE":
        return False
    return effects.may_hide(site, keyword)


def is_local(write: Write, effects: Effects) -> bool:
    """Whether only a function, and what it calls, can see the normal variable."""
    definition = write.site if write.site.name == "function" else write.site.definition
    if not definition or definition.name != "function" or write.access & _LEAVES_ITS_SCOPE:
        return False
    return not _may_hide(write, "PARENT_SCOPE", effects)


def is_directory(unit: Unit) -> bool:
    return isinstance(unit, Listfile) and unit.is_directory


def has_own_scope(unit: Unit) -> bool:
    """A macro and an included file run in their caller's."""
    return unit.is_directory if isinstance(unit, Listfile) else unit.name == "function"


def is_directory_variable(write: Write) -> bool:
    return is_directory(write.site.unit) and not write.access & _LEAVES_ITS_SCOPE


def may_reach_directory(write: Write, directory: Listfile) -> bool:
    """A directory's own variable is seen only in those that it adds, which mostly lie below it."""
    file = write.site.file
    if not is_directory_variable(write) or is_below(directory, file):
        return True
    added = [site.command.text for site in file.calls("add_subdirectory")]
    return any(".." in text or "{" in text for text in added)


def unsets(site: Site) -> bool:
    """Whether the command removes a variable. After a normal one, the user's entry shows again."""
    return site.name == "unset" or (site.name == "set" and not site.words[1:])
