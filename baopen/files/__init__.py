"""Reading users' files within the limits, and writing files whole or not at all."""
