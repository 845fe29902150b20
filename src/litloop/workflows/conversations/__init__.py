"""Conversations in a host, and the run or loop that each one works on."""
