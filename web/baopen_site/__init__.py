"""The page as plain files for any static host: how they are built, and what runs in the browser."""
