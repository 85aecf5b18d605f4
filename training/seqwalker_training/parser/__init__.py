"""The recipe for the embedded parser: a grammar of labelled commands, and a training loop."""
