"""How the expert prepares from the rules, and how it looks ahead."""
