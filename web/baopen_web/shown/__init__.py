"""What the browser is sent, as JSON in the language of the request."""
