"""Ways in besides the app. Each is a thin layer over the Workbench."""
