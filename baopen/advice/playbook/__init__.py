"""The playbook: what a player can take to the table.

`bidding` plays the deals on which `chart` is fitted and tried. `habits` holds the maxims, which `pricing`
prices. `build` runs all that, `result` is what it gives, and `standard` is the published one.
"""
