"""Files, checked settings, and the folder of results."""
