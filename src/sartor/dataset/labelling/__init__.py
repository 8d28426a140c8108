"""Answering the vocabulary's questions about each photo of a prepared set."""
