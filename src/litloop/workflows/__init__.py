"""The rules: state machines that answer host-neutral events."""
