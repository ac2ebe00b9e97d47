from codemods.rules.base import Rule


class ExecProgram(Rule):
    """Replaces `exec_program` with `execute_process`, with the same output and status.

    ## Why

    CMake 3.28 forbids `exec_program` (CMP0153). It gave its arguments to a shell, merged the two
    output streams, stripped the result and made its working folder. `execute_process` does none of
    that unless it is told to.

    ## Example

    ```cmake
    set(work ${CMAKE_BINARY_DIR}/work)
    exec_program(git ${work} ARGS "describe --tags" OUTPUT_VARIABLE tag RETURN_VALUE status)
    ```

    becomes

    ```cmake
    set(work ${CMAKE_BINARY_DIR}/work)
    file(MAKE_DIRECTORY ${work})
    execute_process(COMMAND git describe --tags
      OUTPUT_VARIABLE tag ERROR_VARIABLE tag RESULT_VARIABLE status
      WORKING_DIRECTORY ${work})
    string(STRIP "${tag}" tag)
    ```

    ## What it writes

    The arguments are split as the shell split them, and so is the first one if there are no `ARGS`.
    The layout and the comments stay. The output is not stripped in a script if nothing can read it.
    If the program may be missing, and the project does more with the status than test it for zero,
    three more lines make it 127 again, where `execute_process` gives a text. For a script
    that is not executable, they make it 126.

    Templates such as `cmake_uninstall.cmake.in` are rewritten too. Any `--target-version` will do.

    ## When it holds back

    - The line needs a shell: a pipe, a glob, a redirection other than `2>&1`, `$NAME`, or `cd`.
    - A variable holds several words in one string, or such characters.
    - The working folder is relative, or there are arguments that CMake ignored.
    - A template fills in `${...}`, which stripping the output needs.

    The fix is unsafe where the project does not show that a variable is one word or that the
    folder is absolute, and where it seems to expect the shell's message for a missing program, or
    would stop on empty output from a program that it has not tested for.

    ## Limits

    A missing program no longer leaves that message in the output. Output of nothing but white
    space becomes empty. The words are those of a POSIX shell. A package is taken not to overwrite
    the project's own variables.
    """

    name = "exec-program"
    subject = "Replace exec_program with execute_process"
    is_upgrade = True
    order = 50

    def check_project(self) -> None:
        from codemods.rules.exec_program.conversion import Conversion
        from codemods.rules.exec_program.shell_words import NotPlainError

        for site in self.model.calls_under("CMP0153", "exec_program"):
            if not (call := self.model.call(site)):
                continue
            message = "CMP0153 forbids exec_program(); use execute_process()"
            try:
                conversion = Conversion(self.model, call)
            except NotPlainError as reason:
                self.report(site.command, f"{message} by hand: {reason}", file=site.file)
                continue
            doubts = conversion.doubts
            message += f", if {doubts[0]}" if doubts else ""
            self.report(
                site.command, message, *conversion.edits, file=site.file, unsafe=any(doubts)
            )
