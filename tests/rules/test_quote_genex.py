import pytest

from tests.real_cmake import configure, version
from tests.rules.support import left, project, rewrite, text_of

T = "add_executable(t m.c)\n"
LIBRARY = "add_library(l a.c)\n"
LISTS = "set(L -Wall -Wextra)\nset(DIRS /usr/share /usr/lib)\n"


def parsing(body, call):
    parser = 'cmake_parse_arguments(PARSE_ARGV 0 A "" "" "O")'
    return f"{T}function(f)\n{parser}\n{body}\nendfunction()\nf(O {call})\n"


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
    T + "list(INSERT F 0 $<$<BOOL:1>: -g -w>)\ntarget_compile_options(t PRIVATE ${F})",
    "add_definitions(-DC=$<CONFIG>)\n" + T,
    parsing("target_compile_options(t PRIVATE ${A_O})", "$<1:-g -w>"),
    parsing('set(V ${A_O})\ntarget_compile_options(t PRIVATE "${V}")', "$<1:-g -w>"),
    T + "set(K -g PUBLIC -w)\ntarget_compile_options(t PRIVATE -O;$<1:-a -b>;$<1:-c>;${K})",
    T + "set_target_properties(t PROPERTIES OUTPUT_NAME $<1:x>;SUFFIX;.bin)",
    "set(V $<1:x>;;y\\;z)\nlist(LENGTH V n)\nfile(GENERATE OUTPUT n.out CONTENT ${n})",
    T + "target_include_directories(t PRIVATE inc;$<$<BOOL:1>:${ROOT}/usr>)",
    T + "target_compile_definitions(t PRIVATE $<1:A NAME=${GIVEN}> $<1:${PREFIX}_B>)",
    T + "file(GLOB G /usr/li*)\ntarget_include_directories(t PRIVATE $<$<BOOL:1>:${G}>)",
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
    ("add_custom_target(c COMMAND echo {} VERBATIM)", "-I$<JOIN:${L}, -I>", "-I-Wall -I-Wextra"),
    ("add_custom_target(c COMMAND echo {} VERBATIM)", "$<$<BOOL:${L}>:x>", "x"),
    (T + "target_include_directories(t PRIVATE {})", "$<$<BOOL:${L}>:/usr/share>", "/usr/share"),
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


def test_a_list_inside_an_expression_is_not_followed_into_the_next_parameter():
    body = 'target_compile_options(${target} PRIVATE "${flags}")'
    wrapper = f"function(f flags target)\n{body}\nendfunction()\n"
    root = project("p", LISTS + T + wrapper + "f($<1:${L}> t)")
    rewrite(root)
    assert same_build(root, project("q", LISTS + T + wrapper + 'f("${L}" t)'))


@pytest.mark.skipif(version() < (3, 23), reason="older CMake does not join the pieces")
def test_link_libraries():
    body = LIBRARY + T + "target_link_libraries(t PRIVATE $<$<BOOL:1>:l m>)"
    before, after = project("before", body), project("after", body)
    assert rewrite(after).fixes
    assert same_build(before, after)


@pytest.mark.parametrize(
    ("body", "reason"),
    [
        ("set(ALL a b)\ninstall(FILES $<TARGET_FILE:${ALL}> TYPE LIB OPTIONAL)", "where one name"),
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
        (parsing('target_compile_options(t PRIVATE "${A_O}")', "$<1:${L}>"), "would keep that"),
        (
            parsing('set(V "${A_O}")\ntarget_compile_options(t PRIVATE "${V}")', "$<1:-g -w>"),
            "would keep that",
        ),
        (parsing("target_compile_options(t PRIVATE $<1:${A_O}>)", '"-g;-w"'), "escapes the list"),
        ("set_target_properties(t PROPERTIES OUTPUT_NAME $<1:x>${L})", "stands outside it"),
        ("target_link_libraries(t $<1:m>${LIBS})", "stands outside it"),
        ('set(Q "a\\;b")\ntarget_compile_definitions(t PRIVATE $<1:${Q}>)', "escaped semicolon"),
        ("set(V $<1:x>${L})", "stands outside it"),
        ("set(V [a;$<1:x>])", "an argument of its own"),
        ("target_link_libraries(t debug;$<1:m dl>)", "an argument of its own"),
        (
            parsing("target_compile_definitions(t PRIVATE $<1:${A_O}>)", "A -DB"),
            "may hold an item with -D",
        ),
        ("set(D -DA -DB)\ntarget_compile_definitions(t PRIVATE $<1:${D}>)", "drop the -D"),
        ("target_include_directories(t PRIVATE $<$<BOOL:${L}>:inc>)", "made absolute only"),
        (
            "add_custom_command(OUTPUT o COMMAND echo $<1:a b>)\n"
            'add_custom_command(OUTPUT ${CMAKE_BINARY_DIR}/o APPEND COMMAND echo "p;q")',
            "appended at",
        ),
        (
            "set(X a)\nif(B)\nset(X a b)\nendif()\nadd_custom_target(c COMMAND echo $<0:${X}>)",
            "drop an empty argument",
        ),
        ("add_custom_target(c COMMAND echo $<1:-a x\\;y>)", "its own semicolon"),
        ('add_custom_target(c COMMAND echo $<1:-a "${L}" >)', "its own semicolon"),
        ("set_source_files_properties(m.c PROPERTIES COMPILE_FLAGS $<1:${L}>)", "$<JOIN:"),
        ("set(K debug dl)\ntarget_link_libraries(t $<BUILD_INTERFACE:${K}>)", "keyword debug"),
        ("add_definitions($<1:-DA>)", "use add_compile_definitions()"),
        ("add_test(n $<TARGET_FILE:t>)", "use add_test(NAME"),
        ("add_compile_options($<IF:1,\n  -g, # one\n  -w # other\n>)", "its comments"),
        ("add_compile_options($<$<OR:\n  0, # one\n  1 # other\n  >:-g>)", "its comments"),
        ("add_compile_options($<$<BOOL:1>:\n  # -g\n>)", "its comments"),
        (f"add_compile_options($<1:\n  -{'a' * 300}\n  -g>)", "too long"),
    ],
)
def test_it_holds_back_with_a_reason(body, reason):
    plan = rewrite(project("p", LISTS + body))
    assert (plan.changes, reason in left(plan)) == ((), True)


@pytest.mark.parametrize(
    "making",
    [
        'cmake_parse_arguments(A "" "" "D" ${ARGN})',
        'set(A_D "/usr inc")\nseparate_arguments(A_D)',
        "set(A_D /a.c)\naux_source_directory(d A_D)",
        "file(GLOB A_D RELATIVE /usr /usr/*)",
    ],
)
@pytest.mark.parametrize("condition", ["$<BOOL:1>", "BUILD_INTERFACE"])
def test_a_list_that_cannot_be_computed_may_hold_a_relative_path(making, condition):
    body = making + f"\ntarget_include_directories(t PRIVATE $<{condition}:${{A_D}}>)"
    plan = rewrite(project("p", body))
    assert (plan.changes, "${A_D} may hold a relative path" in left(plan)) == ((), True)


@pytest.mark.parametrize(
    "making",
    [
        "set(D /usr)\nlist(INSERT D 1 inc)",
        "function(fill v)\nset(${v} /usr inc PARENT_SCOPE)\nendfunction()\nfill(D)",
    ],
)
def test_a_relative_path_is_named_where_the_list_can_be_computed(making):
    plan = rewrite(project("p", making + "\ninclude_directories($<$<BOOL:1>:${D}>)"))
    assert (plan.changes, "inc is made absolute only" in left(plan)) == ((), True)


@pytest.mark.parametrize(
    ("command", "given", "reason"),
    [
        ("target_compile_definitions(t PRIVATE $<1:A ${V}>)", "-DB;-DC", "an item with -D"),
        ("target_compile_definitions(t PRIVATE $<1:${V}>)", "B;-DC", "an item with -D"),
        ("target_include_directories(t PRIVATE $<$<BOOL:1>:${V}>)", "/usr/lib;inc", "relative"),
    ],
)
def test_a_value_from_outside_may_bring_an_item_that_needs_the_split(command, given, reason):
    root = project("p", T + command)
    plan = rewrite(root)
    assert (plan.changes, reason in left(plan)) == ((), True)
    today = configure(root, f"-DV={given}").flags()
    assert rewrite(root, unsafe_fixes=True).fixes
    if "-D" not in given or version() < (3, 26):
        quoted = configure(root, f"-DV={given}", succeeds=None)
        assert not quoted.succeeded or quoted.flags() != today


def test_sources_from_outside_may_be_relative_also_in_a_build_interface():
    files = {"sub/CMakeLists.txt": "target_sources(t PRIVATE $<BUILD_INTERFACE:${V}>)"}
    plan = rewrite(project("p", T + "add_subdirectory(sub)", files))
    assert (plan.changes, "may hold a relative path" in left(plan)) == ((), True)


def test_a_list_that_unseen_code_may_extend_is_not_taken_as_whole():
    body = "set(V A B)\ninclude(${CMAKE_BINARY_DIR}/more.cmake)\n"
    plan = rewrite(project("p", body + "target_compile_definitions(t PRIVATE $<1:${V}>)"))
    assert (plan.changes, "may hold an item with -D" in left(plan)) == ((), True)


MANY_FLAGS = "".join(f"  -Wa-warning-with-a-long-name-{n}\n" for n in range(4))


@pytest.mark.parametrize("flags", [" -Werror -g ", f"\n{MANY_FLAGS}  -Werror\n  -g\n"])
@pytest.mark.parametrize(
    "read",
    [
        "get_target_property(all t COMPILE_OPTIONS)",
        "set(name COMPILE_OPTIONS)\nget_property(all TARGET t PROPERTY ${name})",
        "set(what TARGET t PROPERTY COMPILE_OPTIONS)\nget_property(all ${what})",
        "set(what t COMPILE_OPTIONS)\nget_target_property(all ${what})",
    ],
)
def test_a_flag_can_still_be_removed_from_a_property_that_is_read_back(flags, read):
    body = f"{T}target_compile_options(t PRIVATE $<1:{flags}>)\n{read}\n"
    body += "list(REMOVE_ITEM all -Werror)\nset_property(TARGET t PROPERTY COMPILE_OPTIONS ${all})"
    root = project("p", body)
    assert rewrite(root).fixes
    seen = configure(root).flags()
    assert ("-g" in seen, "-Werror" in seen) == (True, False)


@pytest.mark.parametrize(
    "setting", ["{T}target_compile_options(t PRIVATE {flags})", "add_compile_options({flags})\n{T}"]
)
def test_a_pattern_still_finds_an_item_of_a_property_that_is_read_back(setting):
    body = setting.format(T=T, flags=f"$<1:\n  -g {'-w ' * 40}\n  -Werror\n  -O1>")
    body += """
        get_target_property(all t COMPILE_OPTIONS)
        set_property(TARGET t PROPERTY COMPILE_OPTIONS "")
        if("${all}" MATCHES ";-Werror;")
          message(STATUS "seen strict")
        endif()
    """
    root = project("p", body)
    assert rewrite(root).fixes
    assert configure(root).seen == "strict"


def test_a_property_that_is_read_back_whole_keeps_the_better_layout():
    body = f"{T}target_compile_options(t PRIVATE $<1: -g -w >)\n"
    body += 'get_target_property(all t COMPILE_OPTIONS)\nadd_compile_options("${all}")\n'
    rewrite(root := project("p", body))
    assert '"$<1:-g;-w>"' in text_of(root)


@pytest.mark.parametrize(
    ("setting", "name", "is_needed"),
    [
        ('option(DEMO_TAIL "" ON)', "DEMO_TAIL", False),
        ("if(UNIX)\nset(V TRUE)\nelse()\nset(V 0)\nendif()", "V", False),
        ("check_include_file(a.h V)", "V", False),
        ("", "MSVC", False),
        ('set(V "" CACHE STRING "")', "V", True),
        ('option(V "" ON)\nif(UNIX)\nset(V ${GIVEN})\nendif()', "V", True),
        ("list(APPEND NOT_FOUND a b)", "NOT_FOUND", True),
        ("", "V", True),
    ],
)
def test_needed_leaves_booleans(setting, name, is_needed):
    root = project("p", f"{setting}\ntarget_compile_options(t PRIVATE $<$<BOOL:${{{name}}}>:-g>)")
    assert bool(rewrite(root, quote="needed").findings) == is_needed


def test_an_item_gets_an_argument_of_its_own():
    rewrite(root := project("p", "add_compile_options(/W4;$<1:/a /b>)"))
    assert 'add_compile_options(/W4 "$<1:/a;/b>")' in text_of(root)


@pytest.mark.parametrize(
    ("use", "reported"),
    [
        ("add_compile_options(${V})", True),
        ('add_compile_options("${V}")', False),
        ("target_compile_options(t PRIVATE ${V})", False),
        ('string(REPLACE ";" " " V "${V}")\nadd_compile_options(${V})', False),
    ],
)
def test_the_place_that_splits_a_quoted_expression_is_reported(use, reported):
    plan = rewrite(project("p", f'set(V "$<$<BOOL:1>:-Wall;-Wextra>")\n{use}'))
    assert plan.changes == ()
    assert [(f.line, f.details["kind"]) for f in plan.findings] == [(4, "repair")] * reported


def test_comments_keep_their_indentation_and_may_be_long():
    comment = "# " + "why " * 80
    body = f"add_compile_options($<1:-g {comment}\n    # -w\n>)"
    rewrite(root := project("p", body))
    assert f'add_compile_options("$<1:-g>" {comment}\n    # -w\n' in text_of(root)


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


@pytest.mark.skipif(version() < (3, 26), reason="older CMake keeps the -D")
def test_a_project_for_newer_cmake_may_keep_its_flags():
    body = "cmake_minimum_required(VERSION 3.26)\nproject(demo C)\nset(D A -DB)\n"
    body += T + "target_compile_definitions(t PRIVATE $<1:${D}>)"
    before, after = project("before", body, head=""), project("after", body, head="")
    assert rewrite(after).fixes
    assert same_build(before, after)


def test_a_file_outside_any_project_has_no_known_minimum():
    plan = rewrite(project("p", "add_custom_target(c COMMAND echo $<1:a b>)", head=""))
    assert "none was found for this file" in left(plan)


def test_a_list_in_a_variable_stays_split_for_a_function_that_counts_its_arguments():
    counting = "function(f)\nmessage(${ARGC})\ntarget_compile_options(t PRIVATE ${ARGN})\n"
    body = T + LISTS + counting + "endfunction()\nf($<1:${L}>)\n"
    root = project("p", body)
    assert "f() counts its arguments" in left(rewrite(root))
    assert body in text_of(root)
