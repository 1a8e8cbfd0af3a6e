"""Ten held-out jobs, on pictures that the first set does not use."""

from sets.second import artwork, folders, layouts, paper, retouching

JOBS = [job for subject in (retouching, paper, layouts, artwork, folders) for job in subject.JOBS]
