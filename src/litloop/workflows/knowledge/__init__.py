"""Knowledge mode: question an advisor, verify what it says, and go round again."""
