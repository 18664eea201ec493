"""What is asked of the engine: a taught value, anything labelled or repeated, or a remembered field."""
