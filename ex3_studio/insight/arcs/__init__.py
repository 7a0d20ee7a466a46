"""Where one stretch of the story ends and the next begins."""
