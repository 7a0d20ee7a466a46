"""A book: its outline, prose, entities and history, and its folder on disk."""
