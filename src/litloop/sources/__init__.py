"""One module per scholarly service, over one HTTP layer."""
