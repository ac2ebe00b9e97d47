from codemods.rules.base import Rule


class FilterLLVMDefinitions(Rule):
    name = "filter-llvm-definitions"
