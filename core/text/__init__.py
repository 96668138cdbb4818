"""Pure functions over text. Nothing here reads settings, files or the network."""
