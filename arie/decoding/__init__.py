"""From scores to structures, in plain Python and array code."""
