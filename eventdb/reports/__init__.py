"""HTML reports on versions, and charts."""
