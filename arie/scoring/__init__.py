"""Precision, recall and F1 of decoded records. Needs no model."""
