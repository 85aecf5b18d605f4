"""Missions: the queue of jobs, routines on a schedule, the history and the battery."""
