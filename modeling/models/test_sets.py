"""Test sets locked for a paper."""
