"""The default engine. docs/design.md walks through it."""
