"""The dialogues of `baopen coach`."""
