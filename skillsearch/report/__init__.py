"""A report on a corpus of annotations."""
