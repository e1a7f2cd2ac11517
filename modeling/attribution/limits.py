"""Apart from `scoring`, which is slow to import."""

FEWEST_CHARACTERS = 100
MOST_CHARACTERS = 100_000
CANDIDATES, MOST_CANDIDATES = 5, 20
