"""BERT-XMLC with CAB. `card`, `examples` and `inputs` need no torch."""
