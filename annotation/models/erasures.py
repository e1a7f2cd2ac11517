"""What must never be imported again."""
