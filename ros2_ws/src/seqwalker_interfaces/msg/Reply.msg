# A frame's picture, with a vision-language model's answer to any question about it.
uint8[] jpeg
# Empty if the model cannot tell.
string text
# The answer as yes or no, where it is one.
bool[<=1] verdict
# A local model's own, of its likeliest answer.
float64[<=1] probability
# Why the model could not be asked, if it could not.
string problem
