# From perception to the planner: the frame that it chose.
builtin_interfaces/Time frame
StepId id
# The learned agent's Percept. The grounded agent has none.
Packed percept
