"""`python -m sartor`, which is how torchrun starts it."""

from sartor.cli import main

if __name__ == "__main__":
    main()
