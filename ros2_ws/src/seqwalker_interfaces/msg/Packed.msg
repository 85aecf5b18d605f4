# A value of one of the library's types, bit for bit. seqwalker_ros/packing.py reads and writes it.
string json "null"
# A safetensors file of the arrays that the JSON names.
uint8[] arrays
