"""A project's lexicon and patterns, and the draft checker."""
