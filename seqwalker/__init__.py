"""Follow long, multi-task instructions with an RGB-D camera and a lasting map."""
