"""Works through a sheet of claims, questions or addresses, here or on a cluster."""
