# What the robot is doing, and what it will do.
# starting, unavailable, idle, running or paused, and why.
string state
string message
Job[<=1] running
# The next first. A held or paused job waits for resume.
Job[] queue
Routine[] routines
# The battery's charge from 0 to 1, if it is known.
float64[<=1] battery
# Stored files that are damaged, or could not be saved.
string[] problems
