"""What the pages draw, worked out here so that their scripts decide nothing."""
