"""Submitted posts: holding them for a moderator, and telling the forum the rulings."""
