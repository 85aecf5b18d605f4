"""Episodes, imitation learning and evaluation for SeqWalker."""
