"""What a model may call, defined once and served to every adapter."""
