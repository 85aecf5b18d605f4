"""From what a robot's drivers send, live or recorded, to the frames that the stages take."""
