"""Label Studio: a task has `data`, `annotations` and `predictions`. A JSON-MIN or CSV record is one flat annotation."""

import re
from typing import Any, NamedTuple

from eventdb.formats.source import UnreadableError
from eventdb.formats.span_records import list_span_classes
from eventdb.remedies import Option, Remedy

KEYS = ("annotations", "completions", "predictions", "annotation_id")
PREDICTIONS_KEY = "predictions"
UNANNOTATED_NOTE = "tasks read as unlabelled because they have no annotation, or only cancelled ones"

_DEFAULT_MODEL = "label-studio"
_LABEL_KEYS = ("labels", "hypertextlabels", "paragraphlabels")
_FILE_REFERENCE = re.compile(r"(/data/|(https?|s3|gs|azure-blob)://)\S+")


class Annotation(NamedTuple):
    """Span objects, and the model that predicted them or `None` for an annotator's."""

    spans: list[dict[str, Any]]
    model: str | None


def is_task(record: dict[str, Any]) -> bool:
    """Return whether `record` is a task of the full export."""
    return isinstance(record.get("data"), dict) and any(isinstance(record.get(key), list) for key in KEYS)


def is_flat_annotation(record: dict[str, Any]) -> bool:
    """Return whether `record` is a JSON-MIN annotation. It lacks a field in which the annotator marked nothing."""
    return bool(record.get("annotation_id")) and "annotator" in record


def get_annotations_key(task: dict[str, Any]) -> str:
    """Return the key of the annotators' work, which was `completions` before version 1.0."""
    return "completions" if "completions" in task and "annotations" not in task else "annotations"


def get_text_path(record: dict[str, Any], text_field: str) -> str | None:
    """Return the path of a task's text: `text_field` in its data or, by default, the data's only string."""
    if not is_task(record):
        return None
    keys = [key for key, value in record["data"].items() if isinstance(value, str)]
    return f"data.{keys[0]}" if len(keys) == 1 and text_field == "text" else f"data.{text_field}"


def check_inline_text(text: str) -> None:
    """Raise `UnreadableError` if `text`, that of a task, is the address of the file that was annotated."""
    if _FILE_REFERENCE.fullmatch(text):
        raise UnreadableError(
            f"the task has the address {text!r:.100} in place of its text",
            remedy=Remedy("Replace the address with the content of that file."),
        )


def list_controls(task: dict[str, Any]) -> dict[str, set[str]]:
    """Return the span classes of `task` by the name of their control tag, and under `predictions` any predicted."""
    classes_by_name: dict[str, set[str]] = {}
    for key in (get_annotations_key(task), PREDICTIONS_KEY):
        for annotation in _list_submitted(task.get(key)):
            for result in _list_span_results(annotation):
                name = key if key == PREDICTIONS_KEY else str(result.get("from_name", key))
                classes_by_name.setdefault(name, set()).update(list_span_classes([result["value"]]) or ())
    return classes_by_name


def to_annotations(value: Any) -> list[Any] | None:
    """Return `value`, which is annotations, one annotation or its results, as annotations. Otherwise return `None`."""
    match value:
        case {"result": list()}:
            return [value]
        case [{"result": list()}, *_]:
            return list(value)
        case [{"value": dict()} | {"from_id": _}, *_]:
            return [{"result": value}]
    return None


def select_annotation(annotations: Any, path: str, control: str | None = None) -> Annotation | None:
    """Return the spans on which the submitted `annotations` agree, or `None` if there are no such annotations.

    Args:
        annotations: The annotations of one task. If any is marked as ground truth, the others are ignored.
        path: Their path in the task.
        control: The name of the control tag whose spans are read, or `None` for all.

    Raises:
        UnreadableError: The annotations differ.
    """
    submitted = _list_submitted(annotations)
    selected = [annotation for annotation in submitted if annotation.get("ground_truth")] or submitted
    if not selected:
        return None
    span_lists = [_list_spans(annotation, control) for annotation in selected]
    if len({frozenset(map(_get_span_key, spans)) for spans in span_lists}) > 1:
        raise UnreadableError(
            f"the task has {len(selected)} {path} with different spans",
            remedy=Remedy(
                "Mark one as ground truth, or select one by index, as in ",
                Option("label_field", f"{path}.{annotations.index(selected[0])}"),
                ".",
            ),
        )
    is_prediction = path.partition(".")[0] == PREDICTIONS_KEY
    return Annotation(span_lists[0], str(selected[0].get("model_version") or _DEFAULT_MODEL) if is_prediction else None)


def _list_submitted(annotations: Any) -> list[dict[str, Any]]:
    return [
        annotation
        for annotation in (annotations if isinstance(annotations, list) else ())
        if isinstance(annotation, dict)
        and isinstance(annotation.get("result"), list)
        and not (annotation.get("was_cancelled") or annotation.get("skipped"))
    ]


def _list_span_results(annotation: dict[str, Any]) -> list[dict[str, Any]]:
    """Return the results that label a region. A per-region choice or comment repeats the offsets, without labels."""
    results = [item for item in annotation["result"] if isinstance(item, dict) and isinstance(item.get("value"), dict)]
    span_results = [result for result in results if not result["value"].keys().isdisjoint(_LABEL_KEYS)]
    labelled_ids = [result.get("id") for result in span_results]
    for result in results:
        match result["value"]:
            case {"start": start, "taxonomy": list(paths), **fields} if result.get("id") not in labelled_ids:
                labels = [path[-1] for path in paths if isinstance(path, list) and path]
                span_results.append(result | {"value": fields | {"start": start, "labels": labels}})
    return span_results


def _list_spans(annotation: dict[str, Any], control: str | None) -> list[dict[str, Any]]:
    return [
        result["value"] | ({"score": result["score"]} if "score" in result and "model_version" in annotation else {})
        for result in _list_span_results(annotation)
        if control is None or result.get("from_name") == control
    ]


def _get_span_key(span: dict[str, Any]) -> str:
    return repr([span.get(key) for key in ("start", "end", "labels")])
