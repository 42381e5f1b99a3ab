"""Other tools' formats, to and from arie's records. See docs/formats.md."""
