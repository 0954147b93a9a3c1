"""The page's deals, played, followed or pasted: what is stored of each, where, and how it moves on."""
