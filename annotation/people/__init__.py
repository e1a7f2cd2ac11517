"""Accounts, invitations and members."""
