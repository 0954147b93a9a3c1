"""What the page can ask for. Each handler takes the `Site` and the `Fields` of a request."""
