"""Runs rules to a plan, and writes a plan."""
