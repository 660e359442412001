"""The plots of a run, their image files and report.html."""
