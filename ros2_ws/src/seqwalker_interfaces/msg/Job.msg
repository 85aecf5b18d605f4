# One carrying-out of an instruction: waiting, running or ended. Times are Unix times.
string QUEUED="queued"
string HELD="held"
string RUNNING="running"
string PAUSED="paused"

# By which the queue and the history know it.
uint32 number
# Its instruction_id, as on the status topic.
uint64 id
string text
Instruction instruction
# When it was asked for, or its routine's time.
float64 due_s
# user, routine or battery.
string source
# Its routine's number, or 0.
uint32 routine
uint32 max_steps
# One of the above, or how it ended, as in Status.
string state
# Why it is held, or how it ended.
string message
float64[<=1] began_s
float64[<=1] ended_s
# How many of a routine's times in a row a skipped job stands for.
uint32 times
# Of the tasks that have ended. Once the job has, of them all.
TaskResult[] results
# The way that the robot went, in the map's frame, thinned. It comes only with the photos.
geometry_msgs/Point[] path
