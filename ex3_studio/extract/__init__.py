"""Ex3, stage 1: what a text says, taken down as summaries and facts."""
