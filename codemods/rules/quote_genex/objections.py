"""The reasons to leave an expression unquoted. Each says what a person should do."""

from codemods.cst import Bracket
from codemods.language.roles import Kind
from codemods.rules.quote_genex import pieces
from codemods.rules.quote_genex.case import Case
from codemods.rules.quote_genex.parse_argv import call_with_escaped_list


def objection(case: Case) -> str | None:
    checks = (_spelling, _never_evaluated, _list_in_a_name, _keyword, _outside, _destination)
    for check in (*checks, _escapes, _pieces, _still_wrong):
        if reason := check(case):
            return reason
    return None


def _still_wrong(case: Case) -> str | None:
    return case.mended.message if case.mended and case.mended.obstacle else None


def _spelling(case: Case) -> str | None:
    if not case.occurrence.closed:
        return "its closing '>' is not in this command; quote it where it is whole"
    if case.kind_here is Kind.CONDITION:
        return "a condition never evaluates a generator expression; test a variable"
    for piece in case.occurrence.pieces:
        text = piece.text
        if isinstance(piece, Bracket) or text in "()" or "\n" in text or "\\\\;" in text:
            return "its pieces cannot be joined with certainty; write one quoted argument"
    return None


def _never_evaluated(case: Case) -> str | None:
    site = case.site
    # `-DNAME=$<...>` becomes a compile definition, and those are evaluated.
    if site.name == "add_definitions" and case.occurrence.text_pieces()[0].startswith("$<"):
        return (
            "add_definitions() never evaluates it; use add_compile_definitions() without the -D, "
            "or add_compile_options(), and quote it there"
        )
    if site.name == "add_test" and "COMMAND" not in site.words:
        if "NAME" not in case.model.value(site, site.arguments[0]).words:
            return (
                "this form of add_test() never evaluates it; use add_test(NAME ... COMMAND ...), "
                "and quote it there"
            )
    return None


def _list_in_a_name(case: Case) -> str | None:
    if variable := case.list_in_a_name:
        return (
            f"{variable.text} is a list where one name belongs, which CMake refuses in quotes; "
            "write an expression for each item"
        )
    return None


def _keyword(case: Case) -> str | None:
    keywords = case.destinations.keywords(case.site)
    for piece in case.occurrence.text_pieces()[1:]:
        if piece in keywords:
            return f"the keyword {piece} stands inside it; move the keyword out"
    for variable in case.contents:
        if variable in case.known_lists:
            if found := keywords & case.value_of(variable).words:
                return (
                    f"{variable.text} holds the keyword {min(found)}, which has no meaning inside "
                    "an expression; move the keyword out, or write it as a condition"
                )
    return None


def _outside(case: Case) -> str | None:
    """A list outside the expression, but in its argument, may hold keywords or parameters."""
    for variable in case.unsure(case.occurrence.outer_variables):
        # A variable would hold the same text either way, so only a sure list counts there.
        is_stored = case.kind_here is Kind.VARIABLE and variable.text[0] == "$"
        value = case.value_of(variable)
        if value.is_list if is_stored else not case.all_single([variable]):
            return (
                f"{variable.text} stands outside it and may be a list that is meant to split; "
                f"if it is one value, write {case.advice}"
            )
    return None


def _destination(case: Case) -> str | None:
    destination, kind = case.destination, case.destination.kind
    if kind in (Kind.UNKNOWN, Kind.CONCATENATION):
        if not case.may_be_split:
            return None
        if kind is Kind.UNKNOWN:
            return f"{destination.why_unknown}; if it takes a list, write {case.advice}"
        return (
            f"{case.site.command.name}() joins its pieces with nothing, and quotes would keep "
            "the separators; quote it if that is not on purpose"
        )
    if case.joined.doubt:
        return (
            f"a space inside {case.joined.doubt} acts as a semicolon, so taking it out can "
            "change the result; write it in quotes as it is meant"
        )
    if destination.breaks_there and destination.splits_again and case.is_split:
        where = case.project.place(destination.splits_again.site)
        return f"{where} would split it again; quote it there, and write {case.advice}"
    # A generated file may well be meant to hold a list.
    if kind is Kind.STRING and case.site.name != "file" and case.yields_list:
        return (
            "it yields a list where a string is wanted, so the semicolons would stay; "
            'quote it with spaces between the items, or with "$<JOIN:list, >"'
        )
    return None


def _escapes(case: Case) -> str | None:
    if (use := case.destination.escaped_at) and case.may_be_split:
        return (
            "cmake_parse_arguments(PARSE_ARGV) escapes the semicolons of a quoted argument, and "
            f"{case.project.place(use.site)} would keep that; expand the variable there on its "
            f"own and unquoted, then write {case.advice}"
        )
    for variable in case.known_lists:
        if case.value_of(variable).has_escaped_semicolon:
            return (
                f"{variable.text} can hold an escaped semicolon, whose backslash quotes would "
                "keep; write $<SEMICOLON> there, then quote it"
            )
    for variable in case.contents:
        if call := call_with_escaped_list(case.model, case.site, variable.text[2:-1]):
            return (
                f"cmake_parse_arguments(PARSE_ARGV) escapes the list from "
                f"{case.project.place(call)}, and quotes would keep that; first write "
                f"set({variable.text[2:-1]} {variable.text}), then quote it"
            )
    return None


def _pieces(case: Case) -> str | None:
    if not (case.contents or case.is_split):
        return None
    occurrence, kind = case.occurrence, case.destination.kind
    if kind is Kind.PATHS and (doubt := pieces.path_doubt(occurrence, case.model, case.is_split)):
        return f"{doubt}; quote it with absolute paths, joined by semicolons"
    if not case.takes_definitions:
        return None
    if (case.project.minimum_version(case.site.file) or ()) >= pieces.DROPS_EVERY_FLAG_SINCE:
        return None
    if pieces.has_later_flag(case.site, case.joined.parts, case.model):
        return (
            "before CMake 3.26, an item's -D is not removed inside a whole expression; "
            "drop the -D, then quote"
        )
    return None
