"""Training sets: reading catalogues, preparing, labelling and masking them, and rendering synthetic ones."""
