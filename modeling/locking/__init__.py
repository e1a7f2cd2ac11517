"""Drawing and locking a test set."""
