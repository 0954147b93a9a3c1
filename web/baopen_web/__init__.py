"""The server behind `baopen serve`, and its page: a thin shell over the library and the reports."""
