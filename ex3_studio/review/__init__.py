"""What editors do: comments, suggestions, trials, and copies that come back from Word."""
