"""Conversion between files and documents. This package does not access the database.

`reader` and `writer` are the entry points. `registry` lists the formats, and `handlers` has one module for each.
This module imports nothing, so that `values`, `sink` and `delimited` add little to a command's start-up time.
"""
