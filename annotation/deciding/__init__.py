"""From votes, rules and rulings to final labels and gold items."""
