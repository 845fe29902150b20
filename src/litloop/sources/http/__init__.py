"""The one HTTP layer: pace, retries, cache, proxies, size caps and the URL guard."""
