"""A blocking Python client for SeqWalker."""
