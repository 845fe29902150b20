"""A manuscript's references: reading them as typed, and holding them against real records."""
