"""Conversion of documents to parses, and of parses to dependency triples, with no database access.

- `parse`, `passages`, `chunks`, `long_documents` and `spans` are language-independent, and import nothing from
  `languages`.
- `languages` has the rules that depend on a language or a label scheme, and imports only `parse`.
- `pipelines`, `fast` and `triples` apply those rules, and `batches` packages them as a task for a worker.
"""
