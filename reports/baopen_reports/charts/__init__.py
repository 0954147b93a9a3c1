"""Charts, drawn with matplotlib."""

import logging

# Without a handler, matplotlib's remarks on its font cache and on font weights reach the terminal.
logging.getLogger("matplotlib").addHandler(logging.NullHandler())
