"""`python -m fireteam`."""

from fireteam.cli._app import main

main()
