"""The first twenty jobs."""

from sets.first import cutouts, layouts, paper, retouching, screenshots, shoots, sprites

JOBS = [job for subject in (retouching, cutouts, screenshots, paper, layouts, sprites, shoots) for job in subject.JOBS]
