"""The console, in a browser and over HTTP."""
