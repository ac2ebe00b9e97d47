"""The branches of a block."""

from codemods.cst.nodes import Block, Command, Statement, leaves


def repeats_of(head: Command, statement: Statement) -> list[Command]:
    """The `else(x)` and `endif(x)` that repeat the arguments of the block's first command."""
    if not isinstance(statement, Block) or head is not statement.head or not head.arguments:
        return []
    others = [clause.head for clause in statement.clauses if clause.head.name.lower() == "else"]
    return [other for other in (*others, statement.footer) if _values(other) == _values(head)]


def _values(command: Command) -> list[str]:
    return [argument.value for argument in leaves(command.arguments)]
