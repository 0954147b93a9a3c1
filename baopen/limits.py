"""The stated limits. All lie far above real use; past one, the input is refused at once."""

MEGABYTE = 1 << 20

MAX_TRIES = 20  # buries, or plays, of the user's own in one question
MAX_CHOICES = 20  # buries, or plays, shown
MAX_FACTS = 30  # given about the unseen cards, in one question
MAX_GUESSES = 10_000_000  # in one call of `likely_deals`, at 80 bytes each

MAX_TEXT_LENGTH = 10_000  # characters in one hand, auction, number or name
MAX_LINE_LENGTH = 100_000  # characters in one line of a file
MAX_RULES_BYTES = MEGABYTE
MAX_FILE_BYTES = 50 * MEGABYTE  # a file that is read whole; records are streamed, at any size
MAX_UNPACKED_BYTES = 100 * MEGABYTE  # a workbook or a weights file, once unzipped
MAX_ARCHIVE_MEMBERS = 10_000
MAX_NESTING = 20  # brackets within brackets, in a rules file or a record
MAX_ROWS = 100_000  # rows of a file of hands that hold something
MAX_ROW_NUMBER = 1 << 20  # empty rows included: the height of a sheet
MAX_COLUMNS = 1_000
MAX_DEALS = 10**12
MAX_SECONDS = 30 * 24 * 3600
MAX_THREADS = 1_024
MAX_SEED = 2**63 - 1
MAX_BOLDNESS = 165  # from the lowest bid to the highest
MAX_TABLE_KINDS = 5_000  # kinds of hand in one table
MAX_CHECKPOINT_BYTES = 256 * MEGABYTE
