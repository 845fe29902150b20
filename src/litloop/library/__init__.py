"""The user's papers: readers, passages, the index and ranking."""
