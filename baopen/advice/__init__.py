"""Answers to the questions that users ask."""
