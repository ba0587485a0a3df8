"""The JSON layouts of annotation tools, one module for each. `label_fields` selects among them."""
