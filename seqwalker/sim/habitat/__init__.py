"""habitat-sim as a `Simulator`: a client here, and a worker under an interpreter of its own."""
