"""The embedded parser: a trained word tagger, and a decoder from its tags to tasks."""
