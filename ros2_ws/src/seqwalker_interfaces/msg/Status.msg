string STARTING="starting"
string UNAVAILABLE="unavailable"
string IDLE="idle"
string RUNNING="running"

# One of the above, or how the last instruction ended: succeeded, no_progress, step_limit,
# sensor_timeout, node_failed or cancelled.
string state
string message
uint64 instruction_id
string[] phrases
# -1 where the whole instruction is in use.
int32 phrase
string mode
uint32 steps
# The learned agent knows no tasks but its phrases, so it counts those.
uint32 tasks_done
