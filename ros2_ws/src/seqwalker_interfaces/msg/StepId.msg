# Which step of which instruction a message belongs to.
# Under this one, the robot is led: a StepRequest only has the view mapped.
uint64 NO_INSTRUCTION=0

uint64 instruction
# Counted from 0. The stop with which every instruction opens is -1.
int32 step
