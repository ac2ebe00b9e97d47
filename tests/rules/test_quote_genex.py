import pytest

from tests.real_cmake import configure, version
from tests.rules.support import left, project, rewrite, text_of

T = "add_executable(t m.c)\n"
LIBRARY = "add_library(l a.c)\n"
LISTS = "set(L -Wall -Wextra)\nset(DIRS /usr/share /usr/lib)\n"


def same_build(one, other):
    return configure(one).generated == configure(other).generated


WORKS_TODAY = [
    T + "target_compile_options(t PRIVATE $<$<BOOL:1>:-Wall -Wextra> $<$<BOOL:1>:${L}>)",
    T + 'target_compile_options(t PRIVATE $<$<BOOL:1>:-Wall "SHELL:-x c" -g>)',
    T + 'target_compile_definitions(t PRIVATE $<$<BOOL:1>:N="a b"> $<$<BOOL:1>:A\\;B>)',
    T + "target_compile_definitions(t PRIVATE $<$<BOOL:1>:A -DB>)",
    T + "target_link_options(t PRIVATE $<$<BOOL:1>:-s -g>)",
    T + "target_include_directories(t PRIVATE $<$<BOOL:1>:/usr/share /usr/lib>)",
    T + "target_sources(t PRIVATE $<$<BOOL:1>:a.c b.c>)",
    T + "set_property(TARGET t APPEND PROPERTY COMPILE_OPTIONS $<$<BOOL:1>:-g -w>)",
    T + "list(APPEND F $<$<BOOL:1>:-g -w>)\ntarget_compile_options(t PRIVATE ${F})",
    "add_executable(t m.c $<$<BOOL:1>:a.c b.c>)",
    T + "add_custom_target(c COMMAND echo $<TARGET_FILE:t> $<$<BOOL:0>:x> VERBATIM)",
    T + "function(f)\ntarget_compile_options(t PRIVATE ${ARGN})\nendfunction()\nf($<1:-g -w>)",
    T + "target_compile_options(t PRIVATE\n  $<$<BOOL:1>:\n    -g # debug\n"
    "    $<$<BOOL:0>: -O3 > # never\n    -w\n  >)",
]


@pytest.mark.parametrize("body", WORKS_TODAY)
def test_a_working_build_stays_the_same(body):
    before, after = (project(name, LISTS + body) for name in ("before", "after"))
    plan = rewrite(after)
    assert (bool(plan.fixes), left(plan)) == (True, "")
    assert "repair" not in {finding.details["kind"] for finding in plan.findings}
    assert same_build(before, after)


# What is broken, and the plain build that was meant.
REPAIRS = [
    ("add_compile_options({})\n" + T, "$<$<BOOL:1>:-Wall -Wextra>", "-Wall -Wextra"),
    ("add_compile_definitions({})\n" + T, "$<$<BOOL:1>:A B>", "A B"),
    ("add_link_options({})\n" + T, "$<$<BOOL:1>:${L}>", "${L}"),
    (
        T + "target_compile_features(t PRIVATE {})",
        "$<1:c_std_99 c_restrict>",
        "c_std_99 c_restrict",
    ),
    (T + "target_include_directories(t PRIVATE {})", "$<BUILD_INTERFACE:${DIRS}>", "${DIRS}"),
    (T + "set_target_properties(t PROPERTIES COMPILE_OPTIONS {})", "$<1:${L}>", '"${L}"'),
    (T + "set_source_files_properties(m.c PROPERTIES COMPILE_FLAGS {})", "$<1:-g -w>", '"-g -w"'),
    ("add_custom_target(c COMMAND echo {} VERBATIM)", "$<$<BOOL:1>:-a -b>", "-a -b"),
    ("add_custom_target(c DEPENDS {})", "$<1:/usr/share /usr/lib>", "/usr/share /usr/lib"),
    ("enable_testing()\nadd_test(NAME n COMMAND echo {})", "$<1:${L}>", "${L}"),
    ("file(GENERATE OUTPUT g.out CONTENT {})", "$<JOIN:${L},+>", "-Wall+-Wextra"),
    (T + "target_compile_definitions(t PRIVATE {})", "$<$<AND: $<BOOL:1>, 1>:A>", "A"),
    (
        T
        + 'function(f flags)\ntarget_compile_options(t PRIVATE "${{flags}}")\nendfunction()\nf({})',
        "$<1:${L}>",
        '"${L}"',
    ),
]


@pytest.mark.parametrize(("body", "broken", "meant"), REPAIRS)
def test_a_broken_build_is_repaired(body, broken, meant):
    root, wanted = (
        project("p", LISTS + body.format(broken)),
        project("q", LISTS + body.format(meant)),
    )
    today = configure(root, succeeds=None)
    assert not today.succeeded or today.generated != configure(wanted).generated
    assert [finding.details["kind"] for finding in rewrite(root).fixes] == ["repair"]
    assert same_build(root, wanted)


@pytest.mark.skipif(version() < (3, 23), reason="older CMake does not join the pieces")
def test_link_libraries():
    body = LIBRARY + T + "target_link_libraries(t PRIVATE $<$<BOOL:1>:l m>)"
    before, after = project("before", body), project("after", body)
    assert rewrite(after).fixes
    assert same_build(before, after)


@pytest.mark.parametrize(
    ("body", "reason"),
    [
        ("vendor_flags($<1:-a -b>)", "not defined in this project"),
        ("string(CONCAT v $<OR: 0, 1>)", "joins its pieces with nothing"),
        ("add_custom_target(c COMMAND echo $<1:x>${L})", "stands outside it"),
        ('add_custom_target(c COMMAND echo "p;q" $<1:a b>)', "could also split or drop"),
        (
            "cmake_minimum_required(VERSION 3.7)\nadd_custom_target(c COMMAND echo $<1:a b>)",
            "needs a cmake_minimum_required of 3.8",
        ),
        ("target_include_directories(t PRIVATE $<$<BOOL:1>:/usr inc>)", "made absolute only"),
        (
            "function(f)\nadd_compile_options(${ARGN})\nendfunction()\nf($<1:-a -b>)",
            "split it again",
        ),
        ("if($<CONFIG:Debug>)\nendif()", "never evaluates"),
        ("set(v $<1:a)", "closing '>'"),
    ],
)
def test_it_holds_back_with_a_reason(body, reason):
    plan = rewrite(project("p", LISTS + body))
    assert (plan.changes, reason in left(plan)) == ((), True)


def test_text_that_only_looks_like_an_expression():
    body = '# $<A>\n#[[ $<A> ]]\nset(a [[$<A>]] "$<A> $<B>")\nadd_custom_target(c cat $< > o)\n'
    assert rewrite(project("p", body)).findings == ()


def test_needed_leaves_what_cannot_split():
    body = "target_include_directories(t PUBLIC $<INSTALL_INTERFACE:include>\n"
    body += "  $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}> $<BUILD_INTERFACE:${other}>)\n"
    plan = rewrite(root := project("p", body), quote="needed")
    assert [finding.details["kind"] for finding in plan.findings] == ["guard"]
    assert '_DIR}> "$<BUILD_INTERFACE:${other}>")' in text_of(root)


def test_a_long_expression_keeps_its_lines():
    flags = "".join(f"    -Wa-warning-with-a-long-name-{n}\n" for n in range(12))
    body = f"{T}target_compile_options(t PRIVATE\n  $<$<CONFIG:>:\n{flags}  >)\n"
    before, after = project("before", body), project("after", body)
    rewrite(after)
    assert max(map(len, text_of(after).splitlines())) < 80
    assert same_build(before, after)


def test_a_project_describes_its_own_commands():
    root = project("p", "vendor(FLAGS $<1:-a -b> NOTE $<1:c d>)\n")
    rewrite(root, commands={"vendor": {"FLAGS": "list", "NOTE": "string"}})
    assert 'vendor(FLAGS "$<1:-a;-b>" NOTE "$<1:c d>")' in text_of(root)
