"""Definitions written by language models."""
