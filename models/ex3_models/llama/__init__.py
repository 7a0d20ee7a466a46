"""llama.cpp in a child process. Only `engine` may be imported by the parent."""
