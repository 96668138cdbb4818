"""Routes a query to providers, then merges and ranks what they find."""
