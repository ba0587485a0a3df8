"""One module for each file format. Each implements `registry.Handler`, and is imported on first use."""
