"""Rules that are made of a pattern: `--find`, and each `[[rewrite]]` of the settings file."""
