import pytest

from tests.rules.support import body_of, left, upgraded


@pytest.mark.parametrize("module", ["Dart", '"Dart"', "${CMAKE_ROOT}/Modules/Dart.cmake"])
def test_each_spelling_becomes_ctest(module):
    body = f"INCLUDE({module} OPTIONAL)\nmark_as_advanced(DART_ROOT)\n"
    assert body_of(upgraded("dart-module", body)[0]) == body.replace(module, "CTest")


@pytest.mark.parametrize(
    ("body", "reason"),
    [
        ("find_package(Dart)\n", "CMP0145 removes the FindDart module"),
        ("include(Dart)\nadd_test(a ${JAVACOMMAND})\n", "CMakeLists.txt:4 reads JAVACOMMAND"),
    ],
)
def test_what_ctest_does_not_give_is_left(body, reason):
    _, plan = upgraded("dart-module", body)
    assert (plan.changes, reason in left(plan)) == ((), True)


def test_other_things_called_dart_are_no_triggers():
    body = "include(Dart)\nfind_package(DART)\nfind_package(Dart CONFIG)\n"
    assert upgraded("dart-module", body, {"cmake/Dart.cmake": ""})[1].findings == ()
