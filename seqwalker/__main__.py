"""`python -m seqwalker`, which is how `torchrun` starts it."""

from seqwalker.cli.main import main

if __name__ == "__main__":
    main()
