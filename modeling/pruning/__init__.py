"""Deleting runs, and whatever else an installation no longer needs."""
