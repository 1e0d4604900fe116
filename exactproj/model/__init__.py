"""The statistics: a problem as stated, the same once proved valid, its projection, and inference."""
