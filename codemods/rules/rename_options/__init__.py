from codemods.rules.base import Rule


class RenameOptions(Rule):
    name = "rename-options"
