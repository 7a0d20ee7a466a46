"""`python -m ex3_ui` is the `ex3` command."""

from ex3_ui.cli import main

main()
