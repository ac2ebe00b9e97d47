class RepositoryError(Exception):
    """Ends the work on one repository, and no other. The text goes into its row."""
