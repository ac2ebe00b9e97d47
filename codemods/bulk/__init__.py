"""Migrates many repositories in one resumable run.

The interface is the command line and the files in `docs/bulk.md`. No name here is public.
"""
