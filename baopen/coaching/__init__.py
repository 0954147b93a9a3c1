"""What the terminal and the page share: following a real deal, playing against the bots, and quizzes."""
