"""BERT-XMLC with Correlation Aware Bootstrapping."""
