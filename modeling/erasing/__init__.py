"""What runs forget when a post or a poster is erased."""
