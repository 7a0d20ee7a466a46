"""What runs language models. Nothing here knows about novels."""
