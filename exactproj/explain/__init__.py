"""From a solved problem to the content of a document. Knows no output format."""
