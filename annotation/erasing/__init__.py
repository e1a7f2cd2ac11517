"""Erasing a post or a poster on request.

`finding` works out what would go, for the preview and the erasure alike, `erasing` removes it, and `bans`
keeps it from coming back. Other apps clear what they store through `steps`.
"""
