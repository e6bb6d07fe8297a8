"""Measuring an index on labelled data."""
