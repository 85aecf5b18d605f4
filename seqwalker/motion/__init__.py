"""Actions as velocity commands, and the stops that no planner can overrule."""
