"""The project at a glance: `status` and `INDEX.md`."""
