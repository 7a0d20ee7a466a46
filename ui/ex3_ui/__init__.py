"""What people touch: the pages and the command line."""
