"""Stands for a later version of Miwake: it has more migrations, which read the data."""
