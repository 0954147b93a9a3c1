"""Files of many hands: plain text, CSV, TSV or a workbook."""

from baopen.hand_file.rows import HandFile, HandRow, read_hand_file

__all__ = ["HandFile", "HandRow", "read_hand_file"]
