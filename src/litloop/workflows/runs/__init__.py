"""A run answers one question with one checked report."""
