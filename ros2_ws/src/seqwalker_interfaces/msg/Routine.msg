# A saved instruction with a schedule. Times are Unix times.
uint32 number
string text
Instruction instruction
float64 made_s
float64 next_s
