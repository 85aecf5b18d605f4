# Somewhere that matches a text, in the map's frame.
geometry_msgs/Point position
# How far the text leads its rivals there, in the image-text model's logits.
float64 score
# Logits against it for not fitting a qualifier, such as "near the bed".
float64 misfit
# A user gave this very spot the name.
bool named
