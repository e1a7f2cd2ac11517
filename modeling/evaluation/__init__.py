"""Splits, metrics and curves. The web process imports this package, so it must stay light."""
