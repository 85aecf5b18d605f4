"""What SeqWalker's nodes share: their life cycle, topics and message conversions."""
