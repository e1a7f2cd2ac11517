"""A model that travels: one file, and scoring with it where there is no database."""
