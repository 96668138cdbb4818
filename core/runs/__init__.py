"""A run in its three parts: the spec, the result and the view. Storing, continuing, comparing."""
