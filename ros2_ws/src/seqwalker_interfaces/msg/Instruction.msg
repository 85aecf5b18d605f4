# From the planner to perception, and to the views.
uint64 id
string[] phrases
string[] tasks
