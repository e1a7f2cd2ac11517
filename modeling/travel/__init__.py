"""Downloading a run's model, and loading one from elsewhere."""
