# Where a thing shows in a picture, as shares of its width and height.
string name
float64 left
float64 top
float64 right
float64 bottom
