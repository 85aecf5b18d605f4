"""Drive an agent or a baseline through episodes and tours, and report how it did."""
