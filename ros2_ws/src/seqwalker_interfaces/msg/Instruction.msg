# From the planner to perception.
uint64 id
string[] phrases
