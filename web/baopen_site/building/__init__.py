"""Building the site. None of this package goes into it."""
