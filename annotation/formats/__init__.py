"""File readers and writers, one file per format. `reading.read` and `writing.WRITERS` are the ways in."""
