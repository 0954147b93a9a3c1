"""The deals played on the page: what is stored of one, where it is kept, and how it moves on."""
