"""The novel, and everything that is done to it."""
