"""The `seqwalker` command. Each command imports what it needs, so that help is instant."""
