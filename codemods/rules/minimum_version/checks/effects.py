"""The changes that come with any upgrade, and that nothing is likely to rely on."""

from collections.abc import Iterator

from codemods.rules.minimum_version.triggers import Scan, Trigger, Verdict, check

# For each policy: the commands that it shows in, a word that they must hold, and the effect.
_EFFECTS = {
    "CMP0001": (["add_executable", "add_library"], "", "the object file of a.c is a.c.o, not a.o"),
    "CMP0003": (
        ["target_link_libraries"],
        "",
        "a library's full path adds no search path for the linker",
    ),
    "CMP0022": (
        ["install", "export"],
        "EXPORT",
        "exported targets list their libraries in INTERFACE_LINK_LIBRARIES",
    ),
    "CMP0060": (
        ["find_library", "find_package"],
        "",
        "system libraries are linked by their full paths",
    ),
    "CMP0071": (
        ["set", "set_property", "set_target_properties"],
        "AUTOMOC",
        "AUTOMOC also reads generated sources",
    ),
    "CMP0077": (["option"], "", "a parent project's variables win over option()"),
    "CMP0082": (["add_subdirectory"], "", "a subdirectory's files are installed where it is added"),
    "CMP0092": (["project"], "", "MSVC no longer gets /W3 by default"),
    "CMP0094": (
        ["find_package"],
        "Python3",
        "FindPython3 takes the first fitting Python, not the newest",
    ),
    "CMP0102": (["mark_as_advanced"], "", "mark_as_advanced() makes no cache entries"),
    "CMP0133": (["include"], "CPack", "CPack's disk images show no licence"),
    "CMP0172": (["include"], "CPack", "CPack's WiX packages install for all users"),
    "CMP0192": (
        ["install"],
        "CMAKE_INSTALL_SYSCONFDIR",
        "under the prefix /usr, CMAKE_INSTALL_SYSCONFDIR is /etc",
    ),
    "CMP0206": (["include"], "CPack", "files in CPack's archives belong to root"),
}
# Without one of these in the project, the effect has nothing to show in.
_ONLY_WITH = {"CMP0060": "target_link_libraries", "CMP0082": "install"}


@check(*_EFFECTS)
def effects(scan: Scan) -> Iterator[Trigger]:
    commands, word, effect = _EFFECTS[scan.policy]
    if scan.policy not in _ONLY_WITH or scan.project.calls(_ONLY_WITH[scan.policy]):
        for site in scan.calls(*commands, holding=word):
            yield Trigger(site, Verdict.EFFECT, effect)
