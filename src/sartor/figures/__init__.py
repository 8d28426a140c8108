"""Rendered people and product shots, for synthetic data sets and for training the heads."""
