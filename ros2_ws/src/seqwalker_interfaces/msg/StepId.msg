# Which step of which instruction a message belongs to.
uint64 instruction
# Counted from 0. The stop with which every instruction opens is -1.
int32 step
