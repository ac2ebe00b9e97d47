from collections.abc import Sequence

from codemods.rules.base import Description, Rule
from codemods.rules.findings import Finding


class MinimumVersion(Rule):
    """Raises the minimum version to `--target-version`, and keeps what its policies would alter.

    ## Why

    CMake 4 refuses a version below 3.5, and warns of one below 3.10. The version also selects
    CMake's policies, so changing only the number can change the build without a word.
    [Upgrading](../upgrading.md) shows the way from a dry run to a verified branch.

    ## Example

    ```cmake
    set(demo_VERSION 2.7-beta)
    project(demo C)
    cmake_minimum_required(VERSION 2.8.12)
    if(POLICY CMP0054)
      cmake_policy(SET CMP0054 NEW)
    endif()
    ```

    becomes, with `--target-version 3.10`,

    ```cmake
    cmake_minimum_required(VERSION 3.10)
    project(demo C)
    set(demo_VERSION 2.7-beta)
    ```

    ## What it writes

    A project is one change, with its subdirectories and all that keeps its build. A script, a
    template and a project that nothing adds are each a change of their own.

    | Found | Change |
    | --- | --- |
    | `cmake_minimum_required`, `cmake_policy(VERSION)` | Each end of the version is raised, and never lowered. |
    | the same in an installed file or a package's template | Only the upper end rises, since its users have a CMake of their own: `3.5` becomes `3.5...3.10`. |
    | the old minimum in the README, or in a guide to building beside it or in `docs/` | It becomes the new one, where it stands as a requirement. A line that says more of that version is reported. |
    | the call below `project()`, or none in the top project | It is put above `project()`. |
    | a version in a variable with no other use | The variable is raised. |
    | a version in a string, or in a template that does not parse | An unsafe fix, since its code is not checked. |
    | `SET ... NEW` that the version implies | It goes, with a guard that it leaves empty. Installed modules keep theirs. |
    | `SET ... OLD` up to CMP0065, which CMake 4 refuses | It goes if nothing may rely on it, or all that does is kept. |
    | vendored code with a version below 3.5 | `set(CMAKE_POLICY_VERSION_MINIMUM 3.5)` before it is added, or in the `CMAKE_CACHE_ARGS` of its `ExternalProject_Add`, and a finding. Its own OLD settings are reported. |

    ## What it keeps

    [The table of policies](../policies.md) says for each policy what code can feel it, and which
    edit keeps the build.

    ## When it holds back

    The version stops short of a policy whose effect cannot be prevented: `3.10...4.4` becomes
    `3.10...3.26` for CMP0146. If that is below 3.5, nothing changes. From CMP0162 on, the policy is
    set to OLD and the version goes on. The finding names the policy and the lines, and
    [Upgrading](../upgrading.md#doubts) has the ways on. A suppression silences a line, but does not
    release the version.

    CMP0145, 0148, 0153, 0169 and 0175 are switched on only together with the other rules' changes
    to every use. Rejecting one of those in a review shortens the range, or keeps the policy OLD.

    ## What it only reports

    - What CMake still warns of: the triggers of policies beyond the version, deprecated OLD
      settings, and commands such as `subdirs`.
    - A comment on the minimum that names the old version.
    - The effects that come with any upgrade, such as those of CMP0022, 0060 and 0065. They are
      named once, in the summary and in the commit message.

    Code that is fetched or generated, or comes from a package, is not checked. `--verify` shows what changes there.
    """  # noqa: E501

    name = "minimum-version"
    is_upgrade = True
    # Its commit comes last, since it may switch on policies that forbid what the others rewrite.
    order = 900

    def check_project(self) -> None:
        from codemods.rules.minimum_version import elsewhere
        from codemods.rules.minimum_version.external_projects import report_external_projects
        from codemods.rules.minimum_version.reads_of_minimum import report_reads_of_minimum
        from codemods.rules.minimum_version.reporting import Reporter
        from codemods.rules.minimum_version.superseded import report_superseded
        from codemods.rules.minimum_version.upgrade import Upgrade

        self.project = self.model.project
        elsewhere.report_in_text(self)
        elsewhere.report_set_aside(self)
        elsewhere.report_in_strings(self)
        elsewhere.report_vendored(self)
        elsewhere.report_vendored_old(self)
        report_external_projects(self)
        report_superseded(self)
        upgrade = Upgrade(self)
        report_reads_of_minimum(self, upgrade.minimums.values())
        self.findings += Reporter(upgrade, self).findings()
        if effects := _listed(self.findings, "effects"):
            self.notes.append(f"Expected effects of the new version: {effects}.")

    @classmethod
    def describe(cls, fixes: Sequence[Finding]) -> Description:
        raises = [fix for fix in fixes if "version" in fix.details]
        if not raises:
            return Description("Let CMake 4 configure the project")
        top = min(raises, key=lambda fix: (fix.path.name != "CMakeLists.txt", len(fix.path.parts)))
        paragraphs = [
            "CMake 4 refuses a version below 3.5, and warns of one below 3.10. The version also "
            "selects CMake's policies, so the code was checked for what the new ones change."
        ]
        if kept := _listed(fixes, "kept"):
            paragraphs.append(f"The other edits keep {kept}.")
        if pinned := _listed(fixes, "old"):
            paragraphs.append(f"The project may rely on the old behaviour, so OLD stays: {pinned}.")
        if effects := _listed(fixes, "effects"):
            paragraphs.append(f"Expected effects: {effects}.")
        return Description(f"Require CMake {top.details['version']}", paragraphs)


def _listed(findings: Sequence[Finding], key: str) -> str:
    """The items that the findings have under a key, each once, in the order of their policies."""
    items = {item for f in findings if key in f.details for item in f.details[key].split("; ")}
    return "; ".join(sorted(items, key=lambda item: item.rpartition("(")[2]))
