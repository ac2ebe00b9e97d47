"""Refuses a generator whose build files cannot be read, before any time is spent on it."""

from codemods.verify.cmake import CMake
from codemods.verify.options import Options
from codemods.verify.result import CannotTellError
from codemods.verify.trees import presets
from codemods.verify.trees.tree import Tree, is_preset_file

_FOR_MSVC = " in a Visual Studio developer prompt"


def refuse_unreadable(cmake: CMake, tree: Tree, options: Options) -> None:
    texts = [text for name, text in tree.texts.items() if is_preset_file(name)]
    known = presets.configure_presets(texts) if options.presets else {}
    for preset in options.presets or [""]:
        if options.generator:
            generator, origin = options.generator, "-G"
        elif generator := presets.generator_of(preset, known):
            origin = f"the preset {preset}"
        elif preset and preset not in known:
            continue  # CMake says what is wrong with it.
        else:
            generator, origin = cmake.default_generator()
        if generator and "Ninja" not in generator and "Makefiles" not in generator:
            raise CannotTellError(_refusal(generator, origin, cmake.has_ninja))


def _refusal(generator: str, origin: str, has_ninja: bool) -> str:
    advice = "pass -G Ninja" if has_ninja else "install Ninja and pass -G Ninja"
    if not generator.startswith("Visual Studio"):
        advice += ', or -G "Unix Makefiles"'
    elif origin.startswith("the preset"):
        advice += f"{_FOR_MSVC}, with a preset that sets no architecture or toolset"
    else:
        advice += _FOR_MSVC
    return f"cannot read the build files of the generator {generator} (from {origin}); {advice}"
