"""Everything that is kept of one configure run."""

from typing import NamedTuple

from codemods.verify.facts import SOURCE, Facts
from codemods.verify.reading import makefiles, ninja
from codemods.verify.reading.file_api import CacheEntry, Reply
from codemods.verify.reading.files import FileReader
from codemods.verify.reading.interfaces import read_interfaces, were_recorded
from codemods.verify.reading.output import Output
from codemods.verify.reading.steps import compilers_in, step_facts
from codemods.verify.result import CannotTellError


class Snapshot(NamedTuple):
    facts: Facts
    cache: dict[str, CacheEntry]
    inputs: set[str]
    """The paths of the files that CMake read."""
    used_libraries: set[str]
    written: dict[str, bytes | None]
    """What the run wrote into the sources or removed there, by name."""
    reader: FileReader
    has_interfaces: bool
    build_types: list[str]


def take_snapshot(
    output: Output, reader: FileReader, written: dict[str, bytes | None], helpers: set[str]
) -> Snapshot:
    try:
        reply = Reply(output)
        if "Ninja" in reply.generator:
            steps = ninja.read_steps(output)
        elif "Makefiles" in reply.generator:
            steps = makefiles.read_steps(output)
        else:
            raise CannotTellError(
                f"cannot read the custom commands of the generator {reply.generator}; "
                "choose Ninja or Makefiles with -G"
            )
        facts = {
            thing: aspects
            for thing, aspects in reply.facts().items()
            if not (thing.noun == SOURCE and thing.name in helpers)
        }
        targets = {thing.target for thing in facts}
        facts |= step_facts(steps, reply.owners, targets, compilers_in(output))
        interfaces, used = read_interfaces(output)
        facts |= interfaces | reader.build_folder()
        cache, inputs = reply.cache(), reply.inputs()
        return Snapshot(
            facts, cache, inputs, used, written, reader, were_recorded(output), reply.build_types
        )
    except (LookupError, ValueError) as error:
        cause = f"{type(error).__name__}: {error}"
        raise CannotTellError(f"cannot read what CMake generated ({cause})") from error
