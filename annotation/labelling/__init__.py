"""Handing items to annotators, and saving their answers."""
