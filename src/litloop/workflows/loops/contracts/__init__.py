"""Exit contracts: the language of checks, and what each check counts."""
