"""How much abuse each person chooses to see."""
