# Each node's word on itself, sent whenever it changes.
string node
bool active
# Why it is not active; empty while it is starting.
string problem
# The agent that an active node is configured for.
string agent
