"""DeepSeek Harness: a plugin that forwards its events, and the process that answers them."""
