"""The policies that change what `find_package()` finds."""

from collections.abc import Iterator

from codemods.rules.minimum_version.triggers import Scan, Trigger, Verdict, check


@check("CMP0072", keeps="the choice of libGL")
def opengl(scan: Scan) -> Iterator[Trigger]:
    name = "OpenGL_GL_PREFERENCE"
    for site in scan.calls("find_package", holding="OpenGL"):
        if site.words[0] == "OpenGL" and {"OpenGL", "EGL", "GLX"}.isdisjoint(site.words[1:]):
            if not (scan.writes(site, name) or scan.model.callees(site).units):
                code = f"if(NOT DEFINED {name})\n  set({name} LEGACY)\nendif()"
                message = f"FindOpenGL now prefers the GLVND libraries; set {name}"
                yield Trigger(
                    site, Verdict.KEEP, message, [site.file.insert_before(site.statement, code)]
                )


@check("CMP0074", "CMP0144", warns=True)
def package_roots(scan: Scan) -> Iterator[Trigger]:
    for site in scan.calls("find_package"):
        package = site.words[0]
        if scan.policy == "CMP0144" and package.isupper():
            continue
        name = f"{package if scan.policy == 'CMP0074' else package.upper()}_ROOT"
        if scan.values(site, name):
            message = (
                f"find_package() now searches {name} first; set the policy to NEW if that is right"
            )
            yield Trigger(site, Verdict.REPORT, message)


@check("CMP0093")
def boost_version(scan: Scan) -> Iterator[Trigger]:
    searches = [site for site in scan.calls("find_package") if site.words[0] == "Boost"]
    for site in scan.project.sites_with("Boost_VERSION") if searches else ():
        if site.name in ("if", "elseif", "math"):
            message = "Boost_VERSION is now like 1.74.0, not 107400; use Boost_VERSION_MACRO"
            yield Trigger(site, Verdict.DOUBT, message, decided_at=searches[0])


@check("CMP0185")
def ruby_variables(scan: Scan) -> Iterator[Trigger]:
    searches = [site for site in scan.calls("find_package") if site.words[0] == "Ruby"]
    names = (
        "RUBY_EXECUTABLE",
        "RUBY_INCLUDE_DIRS",
        "RUBY_INCLUDE_PATH",
        "RUBY_LIBRARY",
        "RUBY_VERSION",
    )
    for name in names if searches else ():
        for site in scan.project.sites_with(name):
            message = "FindRuby no longer sets the RUBY_ variables; read the Ruby_ ones"
            yield Trigger(site, Verdict.DOUBT, message, decided_at=searches[0])


@check("CMP0078", warns=True)
def swig_targets(scan: Scan) -> Iterator[Trigger]:
    for site in scan.calls("swig_add_library", "swig_add_module"):
        message = (
            "UseSWIG now gives a target the very name that is asked for; "
            "check its uses, and set the policy to NEW"
        )
        yield Trigger(site, Verdict.DOUBT, message)
