"""BERT-XMLC with CAB. Only `model`, `loop` and `export` need torch."""
