"""Launch files, parameters and the RViz layout."""
