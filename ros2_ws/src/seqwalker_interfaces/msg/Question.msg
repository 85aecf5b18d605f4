# Something to find out.
# where, presence, count, photo, recap or open.
string kind
# As it was worded.
string text
# What it is about, followed by its anchors. It may be empty.
Landmark[] subject
