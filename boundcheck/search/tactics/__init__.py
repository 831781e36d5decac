"""The tactics. Each looks at a goal and offers moves."""
