from no_exec_program import NoExecProgram

from codemods.testing import assert_rewrites


def test_a_simple_call_is_rewritten():
    assert_rewrites(
        NoExecProgram,
        """
        EXEC_PROGRAM(uname ARGS -m OUTPUT_VARIABLE machine)
        """,
        """
        EXECUTE_PROCESS(COMMAND uname -m
          OUTPUT_VARIABLE machine ERROR_VARIABLE machine OUTPUT_STRIP_TRAILING_WHITESPACE)
        """,
    )


def test_a_shell_command_is_left():
    (finding,) = assert_rewrites(NoExecProgram, 'exec_program(ls ARGS "| wc" OUTPUT_VARIABLE n)')
    assert "by hand" in finding.message
