"""What baopen stores: every format and its upgrades, a user's deals, and the checkpoints of long runs."""
