# From perception to the planner. The header is that of the image that perception chose.
std_msgs/Header header
StepId id
# If the request had a route.
PhraseSelection[<=1] selection
# If it asked for a photo, or had a question whose answer is ready.
Reply[<=1] reply
