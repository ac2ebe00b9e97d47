"""The policies that change the flags which a setting gives."""

import re
from collections.abc import Iterator
from itertools import product

from codemods.language.conditions import truth
from codemods.rules.minimum_version.triggers import COMPILED, Scan, Trigger, Verdict, check


@check("CMP0005")
def escaped_definitions(scan: Scan) -> Iterator[Trigger]:
    for site in scan.calls("add_definitions"):
        items = (
            item.filled("") for a in site.arguments for item in scan.model.value(site, a).items
        )
        if any(re.match(r'[-/]D\w+=.*["\\]', item) for item in items):
            message = (
                "CMake now escapes the values of definitions itself; take the extra escapes out"
            )
            yield Trigger(site, Verdict.DOUBT, message)


@check("CMP0018")
def shared_library_flags(scan: Scan) -> Iterator[Trigger]:
    for site in scan.calls("set", holding="CMAKE_SHARED_LIBRARY_"):
        if re.fullmatch("CMAKE_SHARED_LIBRARY_(C|CXX|Fortran)_FLAGS", site.words[0]):
            message = (
                f"{site.words[0]} is now ignored; use POSITION_INDEPENDENT_CODE or compile options"
            )
            yield Trigger(site, Verdict.DOUBT, message)


@check("CMP0069", warns=True)
def link_time_optimization(scan: Scan) -> Iterator[Trigger]:
    name = "INTERPROCEDURAL_OPTIMIZATION"
    for site in scan.calls("set", "set_property", "set_target_properties", holding=name):
        pairs = zip(site.words, site.words[1:], strict=False)
        if any(name in word and truth(value) is not False for word, value in pairs):
            message = (
                f"{name} was ignored by all but Intel's compiler; "
                "remove it, or set the policy to NEW"
            )
            for target in scan.targets(*COMPILED)[:1]:
                yield Trigger(site, Verdict.DOUBT, message, decided_at=target.site)


@check("CMP0119")
def source_language(scan: Scan) -> Iterator[Trigger]:
    for write in scan.model.targets.properties("LANGUAGE"):
        if write.scope == "SOURCE" and write.name.value == "LANGUAGE":
            message = (
                "LANGUAGE now adds a flag such as -x c++; set the policy to NEW if that is right"
            )
            yield Trigger(write.site, Verdict.DOUBT, message)


@check("CMP0128")
def extensions_without_standard(scan: Scan) -> Iterator[Trigger]:
    for target, language in product(scan.targets(*COMPILED), ("C", "CXX")):
        extensions, standard = f"{language}_EXTENSIONS", f"{language}_STANDARD"
        if scan.settings(target, standard):
            effect = "a -std flag that only repeats the compiler's default can go"
            yield Trigger(target.site, Verdict.EFFECT, effect)
        elif any(truth(value) is False for value in scan.settings(target, extensions)):
            message = (
                f"{extensions} OFF now adds a strict -std flag, also without {standard}; "
                "remove it, or set the policy to NEW"
            )
            yield Trigger(target.site, Verdict.DOUBT, message)
