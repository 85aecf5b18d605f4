"""Build the sequential dataset and its tours from other episodes, and describe it."""
