"""Markup to plain text, and plain text to sentences."""
