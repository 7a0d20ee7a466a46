"""The running studio: its library, its open books, and the jobs at work on them."""
