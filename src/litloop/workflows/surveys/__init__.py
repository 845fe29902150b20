"""Surveys: five stages in order, each carried out by one loop."""
