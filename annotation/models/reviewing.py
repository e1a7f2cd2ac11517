"""What review leaves behind."""
