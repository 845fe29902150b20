"""Running a script that a model wrote: with consent, confined, and with its checks counted."""
