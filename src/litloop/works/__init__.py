"""What a paper is. No I/O."""
