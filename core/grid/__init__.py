"""Sources by questions: the job that fills the grid, its result, and its table."""
