"""Does this quote support this statement: the judge, and the checks made in code."""
