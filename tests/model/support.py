from codemods import Project
from codemods.model import Model
from tests.rules.support import NO_COMPILER, project


class Modelled:
    """A project's model. A command is found by a comment behind it, such as `# here`."""

    def __init__(self, body, files=None, head=NO_COMPILER):
        self.root = project("p", body, files, head)
        self.project = Project([self.root])
        self.model = Model(self.project)

    def __getitem__(self, label):
        (site,) = (
            site
            for file in self.project.all_files
            for site in file.sites
            if site.command.trailing.strip() == f"# {label}"
        )
        return site

    def file(self, name):
        return self.project.listfile(self.root / name)

    def value(self, text="${V}", at="here"):
        return self.model.value(self[at], text)


def labels(sites):
    return sorted(site.command.trailing.strip("# \n") for site in sites)
