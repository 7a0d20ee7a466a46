"""Small models that read, and write nothing. They run beside the writer, or without one."""
