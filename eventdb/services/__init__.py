"""The operations that every front end calls, with one module for each resource.

A service takes a `ServiceContext` and typed arguments, manages the transaction and the run, and returns a typed
result. It contains no SQL and no domain logic. `eventdb.client` documents the arguments.
"""
