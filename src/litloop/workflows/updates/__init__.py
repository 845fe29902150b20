"""Keeping a report true: what has appeared since, the sentences that it touches, and their revision."""
