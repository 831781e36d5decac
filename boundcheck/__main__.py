"""`python -m boundcheck`, the same as the `boundcheck` command."""

from .cli import main

if __name__ == "__main__":
    main()
