"""How a project's live filter decides, and who may call it."""
