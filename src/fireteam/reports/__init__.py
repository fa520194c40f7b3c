"""Every page and the viewer, made from what a folder holds."""
