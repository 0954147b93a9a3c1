"""The playbook: what a player can take to the table.

`auctions` tests the bidding chart. `habits` holds the maxims, and `pricing` measures what each gains.
`build` runs all of that, `result` is what it returns, and `standard` is the published playbook.
"""
