"""The names of a table's files, which are needed before the run and before any library is loaded."""

CSV_FILES = ("bid_success.csv", "hands.csv", "winning_bids.csv", "scores.csv", "count.csv", "run.csv")
CHART_FILES = ("break_even.png", "make_rate.png", "winning_bids.png", "scores.png")
WORKBOOK = "bid_success.xlsx"
MARKDOWN = "bid_success.md"
COUNT_CARD = "count_card.html"
REPORT = "report.html"
TABLE_FILES = (*CSV_FILES, WORKBOOK, MARKDOWN, *CHART_FILES, COUNT_CARD, REPORT)
