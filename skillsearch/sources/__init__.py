"""Readers of taxonomies and postings."""
