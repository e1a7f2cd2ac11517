"""What a project's thresholds should achieve."""
