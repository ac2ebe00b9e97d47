"""CMP0012: `if()` used to take `TRUE`, `ON` and most numbers for names of variables."""

from collections.abc import Iterator

from codemods.language.conditions import is_tested_alone, truth
from codemods.rules.minimum_version.triggers import Scan, Trigger, Verdict, check


@check("CMP0012")
def constants(scan: Scan) -> Iterator[Trigger]:
    for site in scan.calls("if", "elseif", "while"):
        for index, argument in enumerate(site.arguments):
            if not is_tested_alone(site.words, index):
                continue
            words = {argument.value}
            if "{" in argument.value:
                words = scan.model.value(site, argument).words
                writes = scan.writes(site, argument.value.removeprefix("${").removesuffix("}"))
                if any(write.name == "option" for write in writes):
                    words.add("ON")
            # Beside an operator, a number was already taken for itself.
            numbers_count = len(site.words) == 1
            misread = [w for w in words if truth(w) and w != "1" and (w.isalpha() or numbers_count)]
            if misread:
                yield Trigger(
                    site,
                    Verdict.DOUBT,
                    f"{argument.text} counted as false here even when it was {min(misread)}, "
                    "which is likely a bug; decide which branch should run",
                )
