"""The parts of `auto`."""
