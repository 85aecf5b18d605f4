"""These tests share one running graph, with the default agent."""
