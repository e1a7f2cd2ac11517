"""What researchers concluded about errors."""
