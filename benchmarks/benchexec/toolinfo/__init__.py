"""BenchExec loads a tool-info module that is not its own only from a package."""
