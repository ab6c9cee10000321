"""Join the scores of late fusion's branches."""
