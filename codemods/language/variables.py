"""The variables that CMake itself sets or reads."""

import re
from functools import cache, lru_cache
from pathlib import Path

PLATFORM = (
    "WIN32|UNIX|APPLE|ANDROID|IOS|LINUX|BSD|MSVC|MINGW|MSYS|CYGWIN|XCODE|WINCE|WASI|EMSCRIPTEN"
)
_OWNED = re.compile(
    r"_?(CMAKE|CPACK|CTEST|FETCHCONTENT|ExternalData|PKG_CONFIG|THREADS|BLA|GRAPHVIZ|DART)_\w+"
    r"|BUILD_(SHARED_LIBS|TESTING|NAME)|(EXECUTABLE|LIBRARY)_OUTPUT_PATH|MEMORYCHECK_\w+"
    r"|PROJECT_(DESCRIPTION|HOMEPAGE_URL|IS_TOP_LEVEL|COMPAT_VERSION|SPDX_LICENSE)"
    r"|COVERAGE_(COMMAND|EXTRA_FLAGS)|FeatureSummary_\w+|SITE|MAKECOMMAND|" + PLATFORM
)
# CMake's generators and modules, or a widely used toolchain file, read these. Projects have their
# own variables of such names too.
_MAY_BE_READ = re.compile(
    r"(PROJECT|PACKAGE_FIND|MACOSX|MSVC|MSVC\d+|XCODE|WINDOWS|ANDROID|IOS|VS|QML|TK|NCURSES|UseSWIG"
    r"|CPack|CVF|BU|FortranCInterface|VALGRIND|DRMEMORY|SLURM|DROP|(X_)?VCPKG|CONAN|HUNTER)_\w+"
    r"|\w+_(LIB_DEPENDS|LINK_TYPE|UPDATE_OPTIONS|CMAKE_PATH|USE_FILE|POPULATED)"
    r"|\w+_(EXITCODE|COMPILED|_TRYRUN_OUTPUT\w*)"
    r"|\w+_FIND_(REQUIRED|QUIETLY|COMPONENTS|VERSION)\w*|(CYGWIN|MSYS)_INSTALL_PATH"
    r"|(BZR|CVS|GIT|HG|P4|SVN|SCP|PURIFY)COMMAND|UPDATE_(COMMAND|TYPE|OPTIONS)|BUILDNAME"
    r"|DEFAULT_CTEST_CONFIGURATION_TYPE|NIGHTLY_START_TIME|SUBMIT_URL|TRIGGER_SITE|MINGW_GFORTRAN"
    r"|(PURIFY|BOUNDSCHECKER)_\w+|COMPRESS_SUBMISSION|GET_PREREQUISITES_VERBOSE|CUSTOM_CONTENT"
    r"|AIX|BORLAND|GHSMULTI|WATCOM|BEOS|MSVC\d+|VERBOSE|ARG[CV]\d*"
    r"|(USE_COMPILER|COMPILER_HAS)_HIDDEN_(INLINE_)?VISIBILITY|COMPILER_HAS_DEPRECATED(_ATTR)?"
)
ONE_PATH = re.compile(
    r"(CMAKE_(CURRENT_(FUNCTION_)?)?|PROJECT_)(SOURCE|BINARY|LIST)_(DIR|FILE)"
    r"|CMAKE_(C(TEST|PACK)_)?COMMAND|CMAKE_(ROOT|INSTALL_PREFIX|INSTALL_FULL_[A-Z]+DIR)"
)
ONE_WORD = re.compile(
    r"(CMAKE_)?PROJECT_(NAME|VERSION\w*)|CMAKE_(INSTALL_[A-Z]+DIR|CFG_INTDIR|BUILD_TYPE|VERSION"
    r"|SYSTEM_(NAME|PROCESSOR)|SIZEOF_VOID_P|\w+_(PREFIX|SUFFIX)(?<!PATH)"
    r"|\w+_(COMPILER_(ID|VERSION|FRONTEND_VARIANT)|SIMULATE_ID))"
)
# The usual values of the variables by which projects pick a setting.
_PLATFORM_VALUES = {
    "SYSTEM_NAME": "Linux|Windows\\w*|Darwin|iOS|Android|\\w+BSD|SunOS|AIX|Emscripten|QNX|Generic",
    "SYSTEM_PROCESSOR": "x86(_64)?|i.86|AMD64|amd64|aarch64|(arm|ARM|ppc|riscv|mips|s390)\\w*",
    "COMPILER_ID": "GNU|\\w*Clang|MSVC|Intel(LLVM)?|NVIDIA|NVHPC|PGI|XL|SunPro|Cray",
    "BUILD_TYPE": "Debug|Release|RelWithDebInfo|MinSizeRel",
}
IMPLICIT_PARAMETER = re.compile(r"ARG[NCV]\d*")
NAME_LISTS = frozenset({"CMAKE_TRY_COMPILE_PLATFORM_VARIABLES"})
"""CMake reads the variables that these name."""


@lru_cache(maxsize=4096)
def cmake_owns(name: str) -> bool:
    """Whether CMake, or one of its modules, gives this variable a meaning."""
    return bool(_OWNED.fullmatch(name))


def cmake_may_read(name: str) -> bool:
    """Whether a variable can count that no listfile reads. It leaves out the `Find` modules."""
    return cmake_owns(name) or bool(_MAY_BE_READ.fullmatch(name))


def on_usual_platforms(text: str) -> re.Pattern[str] | None:
    """What a text such as `${CMAKE_SYSTEM_NAME}_${kind}` may be. None if no part is a platform."""
    pattern, has_platform = "", False
    for index, piece in enumerate(re.split(r"\$\{(\w+)\}", text)):
        values = [each for end, each in _PLATFORM_VALUES.items() if piece.endswith(end)]
        if index % 2 == 0:
            pattern += re.escape(piece)
        elif values:
            pattern, has_platform = f"{pattern}({values[0]})", True
        else:
            pattern += ".*"
    return re.compile(pattern) if has_platform else None


def is_in_manual(name: str) -> bool:
    """Whether CMake's manual has a variable of this name that starts with `CMAKE_`."""
    return bool(_in_manual().fullmatch(name))


@cache
def _in_manual() -> re.Pattern[str]:
    """The file has the names without their prefix. A star is a language or the like."""
    names = Path(__file__).with_name("cmake_variables.txt").read_text(encoding="utf-8").split()
    return re.compile(f"CMAKE_({'|'.join(names).replace('*', '.+')})")
