"""Asking for a run, making it, storing it and choosing the active one."""
