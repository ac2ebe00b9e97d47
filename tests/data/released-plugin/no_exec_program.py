import re

import codemods
from codemods import matchers as m

WORD = m.Unquoted(re.compile(r"[\w./=-]+"))
SIMPLE = m.Command(
    "exec_program", WORD, m.Argument("ARGS"), ..., m.Argument("OUTPUT_VARIABLE"), WORD
)


class NoExecProgram(codemods.Rule):
    """Replaces exec_program() with execute_process()."""

    name = "no-exec-program"
    triggers = ["exec_program"]

    def visit_Command(self, node):
        site = self.site(node)
        if site.name != "exec_program":
            return
        # exec_program() runs a shell, so only plain words are sure to mean the same.
        if not SIMPLE(node) or not all(map(WORD, node.arguments)) or "RETURN_VALUE" in site.words:
            self.report(node, "exec_program() is deprecated; rewrite this call by hand")
            return
        program, _, *arguments, _, output = site.words
        code = (
            f"execute_process(COMMAND {' '.join([program, *arguments])}\n"
            f"  OUTPUT_VARIABLE {output} ERROR_VARIABLE {output} OUTPUT_STRIP_TRAILING_WHITESPACE)"
        )
        self.report(node, "exec_program() is deprecated", self.file.replace(node, code))
