"""What stays on this machine: runs, ratings, and the index of knowledge and projects."""
