"""The twelve commands: a contract at both ends, and freedom in between."""
