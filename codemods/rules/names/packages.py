"""Which package a name belongs to, and what is known of the variables of widely used ones."""

import re
from itertools import pairwise

from codemods.model.unseen import Unseen
from codemods.rules.names.uses import plain

# To find these packages, CMake uses only variables that are named after the package.
INSTALLED = frozenset(
    """
    alsa armadillo aspell backtrace bison blas boost bullet bzip2 cuda cudatoolkit cups curl curses
    cxxtest doxygen expat flex fltk fontconfig freetype gdal gettext gif git glew glut gnuplot
    gnutls grpc gsl gtest gtk2 hdf5 hg iconv icu imagemagick intl jasper java jni jpeg lapack latex
    libarchive liblzma libxml2 libxslt lua matlab mfc mpi odbc openacc openal opencl opengl openmp
    openssl patch perl perllibs pkgconfig png postgresql protobuf python python2 python3
    pythoninterp pythonlibs qt4 qt5 qt6 ruby sdl sqlite3 subversion swig tcl threads tiff
    unixcommands vulkan wget wxwidgets x11 xercesc zlib
    """.split()
)
# These libraries do the same, also when they are built from source.
LIBRARIES = frozenset(
    """
    absl abseil abseilcpp benchmark googlebenchmark catch catch2 cli11 cpm cxxopts doctest fmt gmock
    googletest gtest json nlohmannjson pybind11 spdlog
    """.split()
)
# The first word of a variable, or its whole name, where that is not what the library is called.
_GOOGLETEST = ("googletest", "gtest", "gmock")
_OWNERS = {
    "absl": ("abseil", "abseilcpp"),
    "benchmark": ("googlebenchmark",),
    "catch": ("catch2",),
    "json": ("nlohmannjson",),
    **dict.fromkeys(("gtest", "gmock", "BUILD_GTEST", "BUILD_GMOCK", "INSTALL_GTEST"), _GOOGLETEST),
}
# With these around its name, an option only says whether a package is wanted.
_SWITCHES = frozenset(
    """
    with without use enable disable no have build support system external bundled find fetch
    download require
    """.split()
)

# Their options are declared in files that a project copies, and read by code that it downloads.
PACKAGE_MANAGERS = frozenset({"conan", "cpm", "hunter", "vcpkg"})

LLVM_PACKAGES = ("llvm", "mlir", "clang", "lld", "flang", "polly")
# What LLVMConfig.cmake sets, and what the modules beside it declare or obey.
LLVM_VARIABLES = frozenset(
    f"LLVM_{name}"
    for name in """
    ABI_BREAKING_CHECKS ALL_TARGETS APPEND_VC_REV AVAILABLE_LIBS BINARY_DIR BUILD_32_BITS
    BUILD_BENCHMARKS BUILD_EXAMPLES BUILD_INSTRUMENTED BUILD_INSTRUMENTED_COVERAGE BUILD_TESTS
    BUILD_TOOLS BUILD_TYPE BUILD_UTILS CMAKE_DIR COMMON_DEPENDS CONFIG CONFIGURATION_TYPES
    DEFAULT_EXTERNAL_LIT DEFINITIONS DIR DYLIB_COMPONENTS ENABLE_ASSERTIONS ENABLE_CURL
    ENABLE_DIA_SDK ENABLE_EH ENABLE_EXPENSIVE_CHECKS ENABLE_FFI ENABLE_HTTPLIB ENABLE_IDE
    ENABLE_IR_PGO ENABLE_LIBCXX ENABLE_LIBEDIT ENABLE_LIBXML2 ENABLE_LLD ENABLE_LTO ENABLE_MODULES
    ENABLE_NEW_PASS_MANAGER ENABLE_PDB ENABLE_PEDANTIC ENABLE_PIC ENABLE_PLUGINS ENABLE_PROJECTS
    ENABLE_REVERSE_ITERATION ENABLE_RTTI ENABLE_SHARED_LIBS ENABLE_TELEMETRY ENABLE_TERMINFO
    ENABLE_THREADS ENABLE_UNWIND_TABLES ENABLE_WARNINGS ENABLE_WERROR ENABLE_ZLIB ENABLE_ZSTD
    EXPORT_SYMBOLS_FOR_PLUGINS EXTERNAL_LIT FORCE_ENABLE_STATS FOUND HAVE_LIBXAR
    HAVE_OPT_VIEWER_MODULES HOST_TRIPLE INCLUDE_DIR INCLUDE_DIRS INSTALL_PREFIX
    INSTALL_TOOLCHAIN_ONLY INSTALL_UTILS LIBDIR_SUFFIX LIBRARY_DIR LIBRARY_DIRS LINK_COMPONENTS
    LINK_LLVM_DYLIB LIT_ARGS MAIN_INCLUDE_DIR NATIVE_ARCH ON_UNIX ON_WIN32 PACKAGE_BUGREPORT
    PACKAGE_VERSION PARALLEL_COMPILE_JOBS PARALLEL_LINK_JOBS PLUGIN_EXT PTHREAD_LIB ROOT
    TARGETS_TO_BUILD TARGETS_WITH_JIT TARGET_TRIPLE TOOLS_BINARY_DIR USE_LINKER USE_SANITIZER
    USE_SPLIT_DWARF USE_SYMLINKS VERSION VERSION_MAJOR VERSION_MINOR VERSION_PATCH VERSION_SUFFIX
    WITH_Z3
    """.split()
)


def name_of(code: Unseen) -> str:
    """In lower case: `fmt` for `${fmt_SOURCE_DIR}`, `gh:fmtlib/fmt#9.1` or `Findfmt.cmake`."""
    name = re.sub(r"(_SOURCE_DIR|_DOWNLOAD_|[#@]|\.cmake|_\$\{).*", "", code.name.rstrip("/"))
    return plain(name.rpartition("/")[2].removeprefix("Find"))


def is_known(package: str) -> bool:
    return package in INSTALLED or package in LIBRARIES


def owners_of(variable: str) -> list[str]:
    """The packages whose prefix it has, if they exist."""
    word = variable.lower().split("_")[0]
    return [word, *_OWNERS.get(word, ()), *_OWNERS.get(variable, ())]


def named_in(variable: str) -> list[str]:
    words = variable.lower().split("_")
    return [*words, *map("".join, pairwise(words))]


def is_switch_for(code: Unseen, variable: str) -> bool:
    """As `USE_SYSTEM_OTTER` is, unlike `USE_STATIC_OTTER`."""
    words = [word for word in variable.lower().split("_") if word not in _SWITCHES]
    return plain("".join(words)) == name_of(code)
