"""Annotating files of postings."""
