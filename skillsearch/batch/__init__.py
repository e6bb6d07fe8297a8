"""Annotating files: inputs -> entries -> annotations -> a spool -> the output's format."""
