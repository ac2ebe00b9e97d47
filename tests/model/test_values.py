import pytest

from tests.model.support import Modelled, labels

HERE = "message(x) # here\n"


def value_after(body, files=None):
    return Modelled(body + "\n" + HERE, files).value()


@pytest.mark.parametrize(
    ("body", "files", "literal"),
    [
        ("set(V a)\nset(V b c)", {}, "b;c"),
        ('set(W a)\nset(V "x${W}\\ty")', {}, "xa\ty"),
        ("set(V a)\nlist(APPEND V b)\nlist(PREPEND V c)", {}, "c;a;b"),
        ("set(V a)\nstring(APPEND V b)\nstring(TOUPPER ${V} V)", {}, "AB"),
        ("set(V a)\ninclude(m.cmake)", {"m.cmake": "set(V b)"}, "b"),
        ("set(V a)\nadd_subdirectory(s)", {"s/CMakeLists.txt": "set(V b)"}, "a"),
        ("set(V a)\nadd_subdirectory(s)", {"s/CMakeLists.txt": "set(V b PARENT_SCOPE)"}, "b"),
        ("function(f)\nset(V b)\nendfunction()\nset(V a)\nf()", {}, "a"),
        ("function(f out)\nset(${out} b PARENT_SCOPE)\nendfunction()\nf(V)\nf(W)", {}, "b"),
        ("set(V a)\nforeach(V b)\nendforeach()", {}, "a"),
        ("set(n V)\nset(${n} a)", {}, "a"),
        ("set(V a)\ninclude(CheckIncludeFile)\ncheck_include_file(x.h HAVE_X)", {}, "a"),
    ],
)
def test_a_value_that_is_certain(body, files, literal):
    assert value_after(body, files).literal == literal


@pytest.mark.parametrize(
    "between",
    [
        "include(missing.cmake)",
        "include(${UNKNOWN})",
        "add_subdirectory(missing)",
        "find_package(Other)",
        "command_of_a_package()",
        'cmake_language(EVAL CODE "${code}")',
        "set(${UNKNOWN} b)",
        "macro(m)\nfind_package(Other)\nendmacro()\nm()",
    ],
)
def test_code_that_cannot_be_seen_makes_the_answer_incomplete(between):
    project = Modelled(f"set(V a) # set\n{between}\n{HERE}")
    value, writes = project.value(), project.model.reaching(project["here"], "V")
    assert (value.words, value.literal, value.may_be_list) == ({"a"}, None, True)
    assert (labels(writes.sites), writes.is_complete) == (["set"], False)


def test_a_later_write_hides_unseen_code():
    assert value_after("find_package(Other)\nset(V a)").literal == "a"


def test_branches_give_alternatives():
    value = value_after("if(X)\nset(V a)\nelse()\nset(V b)\nendif()")
    assert (value.words, value.may_be_list, value.may_be_empty) == ({"a", "b"}, False, False)


def test_a_loop_makes_a_list():
    value = value_after('set(V "")\nforeach(i a b)\nlist(APPEND V ${i})\nendforeach()')
    assert (value.is_list, value.fits("a;b"), value.fits("a;c")) == (True, True, False)


def test_a_text_that_grows_in_a_loop_is_given_up():
    assert value_after("set(V a)\nwhile(X)\nstring(APPEND V b)\nendwhile()").fits("a" + "b" * 99)


def test_an_operation_that_is_not_computed():
    value = value_after('string(REGEX REPLACE "a" "b" V "abc")')
    assert (value.is_computed, value.may_be_list) == (True, True)
    assert not value_after('string(LENGTH "a;b" V)').may_be_list


def test_a_parameter_has_the_values_of_all_calls():
    project = Modelled(f'function(f V)\n{HERE}endfunction()\nf(a)\nf("b;c")\n')
    assert (project.value().words, project.value().is_complete) == ({"a", "b", "c"}, True)


def test_a_directory_sees_its_parents_variables_and_not_its_siblings():
    files = {"one/CMakeLists.txt": "set(V b c)", "two/CMakeLists.txt": HERE}
    project = Modelled("set(V a)\nadd_subdirectory(one)\nadd_subdirectory(two)", files)
    assert project.value().literal == "a"


def test_thousands_of_writes_need_no_deep_recursion():
    body = "set(V a)\n" + "".join(f"if(X{i})\nset(V ${{V}} i{i})\nendif()\n" for i in range(1500))
    assert value_after(body).fits("a;i7;i1400")


def test_readers_are_the_inverse_of_reaching():
    body = """
    set(V a) # first
    message(${V}) # early
    function(f)
      message(${V}) # in f
    endfunction()
    set(V b) # second
    list(APPEND V c)
    f()
    list(LENGTH V n) # by name
    """
    project = Modelled(body)
    assert labels(project.model.readers(project["first"], "V")) == ["early"]
    assert labels(project.model.readers(project["second"], "V")) == ["by name", "in f"]


def test_a_value_is_followed_through_a_call_and_a_name_that_is_handed_on():
    body = """
    function(use name)
      add_compile_options(-x${${name}}) # end
    endfunction()
    set(V a) # start
    set(W ${V})
    use(W)
    """
    project = Modelled(body)
    trail = project.model.flow(project["start"], 1)
    (end,) = (step for step in trail.steps if not step.passes_on)
    assert (end.site, end.shape.around("a").literal, trail.is_complete) == (
        project["end"],
        "-xa",
        True,
    )


@pytest.mark.parametrize(("additions", "is_followed"), [(30, True), (100, False)])
def test_a_trail_through_very_many_additions_to_a_string_is_given_up(additions, is_followed):
    project = Modelled("set(V a) # start\n" + 'set(V "${V} b")\n' * additions + "message(${V})")
    assert project.model.flow(project["start"], 1).is_complete == is_followed


@pytest.mark.parametrize("use", ["set(${UNKNOWN} ${V})", "unknown(V)", "set(CMAKE_X ${V})"])
def test_a_trail_says_where_it_is_lost(use):
    project = Modelled(f"set(V a) # start\n{use}")
    trail = project.model.flow(project["start"], 1)
    assert not trail.is_complete


def test_project_sets_no_variable_that_starts_with_its_name_in_upper_case():
    assert value_after("set(KITE_TAIL a)\nproject(kite NONE)\nset(V ${KITE_TAIL})").literal == "a"


def test_a_parameter_that_a_template_may_give_is_not_taken_for_the_users():
    body = f"function(f V)\n{HERE}endfunction()\nf(a)\nconfigure_file(call.in call.cmake)\n"
    value = Modelled(body + "include(${CMAKE_BINARY_DIR}/call.cmake)", {"call.in": "f(b)"}).value()
    assert value.is_computed


def test_ctest_runs_the_settings_of_the_project():
    body = "set(V a)\ninclude(CTest)\n" + HERE
    assert Modelled(body, {"CTestConfig.cmake": "set(V b)\n"}).value().words == {"a", "b"}
