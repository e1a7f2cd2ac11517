"""What a run's pages show, and the thresholds and goals that are set there."""
