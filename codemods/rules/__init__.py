"""The rules. Each reads a project and reports findings; none touches a file or prints."""
