"""The folder that a query reads."""
