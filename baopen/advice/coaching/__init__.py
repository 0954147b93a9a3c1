"""What a coach knows: a deal as far as it is entered, where it is saved, a quiz's questions, and marks."""
