"""The one HTTP path: address guard, proxies, pacing, retries, breakers and masking."""
