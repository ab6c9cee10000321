"""Shots and the transitions between them, from as few decoded frames as will do."""
