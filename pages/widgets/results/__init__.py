"""A finished run's parts, which several pages show."""
