"""Oudah's (2012) hybrid recogniser: a word classifier that reads the rules' labels. See docs/hybrid.md."""
