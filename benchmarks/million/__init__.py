"""Every page, API call and command, on a small project and on one with a million posts."""
