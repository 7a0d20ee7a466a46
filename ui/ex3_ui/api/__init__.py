"""The JSON routes that the pages call. Each hands over to one function of the studio."""
