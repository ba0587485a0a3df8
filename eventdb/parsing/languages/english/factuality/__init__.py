"""The rules that derive the factuality of an event from the constructions that embed it."""
