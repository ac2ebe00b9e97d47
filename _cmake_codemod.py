"""The `cmake-codemod` program. It stands outside the package, to run before that is imported."""

import gc


def main() -> None:
    gc.disable()  # A small `check` is mostly imports, which make no garbage.
    from codemods.cli import main

    main()
