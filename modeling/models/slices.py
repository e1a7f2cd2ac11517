"""What is kept of a run's weak slices."""
