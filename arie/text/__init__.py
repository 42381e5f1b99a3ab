"""Sentences, words, clitics and normalisation, all with offsets into the source text."""
