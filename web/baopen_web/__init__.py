"""The page, and what it asks for: a thin shell over the library and the reports."""
