"""Bidding: the solved `strategy`, the `bidder` that follows it, and the `reading` of other seats' calls."""
