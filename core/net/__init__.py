"""HTTP for pages and services: address guard, proxies, pacing, retries, breakers and masking."""
