"""The baopen command."""
