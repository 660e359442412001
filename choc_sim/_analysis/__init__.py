"""From tallies to rates, intervals, tables and findings."""
