"""`python -m plylab` is the `plylab` command."""

from ._native import main

if __name__ == "__main__":
    main()
