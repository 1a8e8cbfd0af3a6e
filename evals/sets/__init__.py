"""Each module or package here is a set of jobs, listed in its `JOBS`."""
