"""The console: a web page and an HTTP interface to run the robot from."""
