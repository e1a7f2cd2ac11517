"""How a project's queue is ordered."""
