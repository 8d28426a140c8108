"""A small model of the report's design, trained for real to test its claims. docs/study.md gives the results."""
