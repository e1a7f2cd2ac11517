"""Keeping an installation whole: backups, restoring them, and upgrades."""
