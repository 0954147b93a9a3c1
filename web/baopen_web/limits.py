"""The server's stated limits. Past one, a request is refused at once."""

from baopen.limits import MEGABYTE

MAX_BODY_BYTES = MEGABYTE
MAX_UPLOAD_BYTES = MAX_BODY_BYTES // 2  # which leaves room for its encoding
MAX_BUDGET = 2_000_000  # deals for one question
# Each holds a connection, and a browser opens only six to a server: moves must always find one free.
MAX_JOBS = 4
