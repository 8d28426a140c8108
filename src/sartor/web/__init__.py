"""The HTTP API, and the fitting studio that is built on it."""
