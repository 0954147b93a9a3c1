"""Charts, pages and spreadsheets of baopen results."""
