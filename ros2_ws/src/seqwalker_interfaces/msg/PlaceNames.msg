# The names that users have given to places in the map.
string[] names
