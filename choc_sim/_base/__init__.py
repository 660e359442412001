"""What every other package needs: errors, limits, messages, reading files and caching."""
