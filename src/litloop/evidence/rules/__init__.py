"""The questions that code asks of a sentence. Each rule flags the sentence, and may add evidence to it."""
