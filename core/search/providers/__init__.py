"""One file for each service. Each defines `PROVIDER`, a subclass of `Provider`."""
