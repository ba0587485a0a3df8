"""Helpers that run the stage on short texts."""

from functools import cache

import numpy as np

from eventdb.documents import Document, TimeExpression
from eventdb.parsing.pipelines import parse_documents
from eventdb.tagging.stages.time_expressions.stage import find_time_expressions

THURSDAY = "2020-05-07"


@cache
def parse_texts(*texts):
    return parse_documents([Document(str(index), text) for index, text in enumerate(texts)])


def make_dates(*dates):
    return np.array(dates, "datetime64[D]")


def find_expressions(text, date=THURSDAY):
    expressions = find_time_expressions(parse_texts(text), make_dates(date))
    return list(
        map(TimeExpression, expressions.start.tolist(), expressions.end.tolist(), expressions.types, expressions.values)
    )


def find_values(text, date=THURSDAY):
    return [expression.value for expression in find_expressions(text, date)]
