"""Ranked skills for job titles and job descriptions."""
