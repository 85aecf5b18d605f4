string STARTING="starting"
string UNAVAILABLE="unavailable"
string IDLE="idle"
string RUNNING="running"
string PAUSED="paused"

# One of the above, or how the last instruction ended: succeeded, unsure, not_found, blocked, lost,
# no_progress, step_limit, sensor_timeout, emergency_stop, node_failed, cancelled, scheduled or skipped.
string state
string message
uint64 instruction_id
string[] phrases
# -1 where the whole instruction is in use.
int32 phrase
string mode
uint32 steps
# As the parser read them. A policy that reads sentences has none.
string[] tasks
# How many tasks are behind the robot, and so the index of the one in hand.
# A policy that reads sentences counts its phrases.
uint32 tasks_done
# What was asked and cannot be done.
string[] declined
# Of the tasks that have ended. Once the instruction has, of them all.
TaskResult[] results
# The job's number in the queue and the history, or 0.
uint32 job
# How many rounds of an endless instruction are done. The results are those of the latest.
uint32 rounds
# Whether the robot knows where it is in its map: tracking, searching, unknown_place, or empty.
string localization
# This and the next are as in Fix.
float64 pose_confidence
string floor
