"""Which files there are, who includes whom, and where a name is declared and read."""
