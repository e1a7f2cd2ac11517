"""Posts that a forum submitted, and what became of them."""
