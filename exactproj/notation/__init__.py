"""Mathematics and prose as data, free of any output format."""
