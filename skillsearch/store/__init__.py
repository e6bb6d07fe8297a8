"""The SQL store, from which every index is made."""
