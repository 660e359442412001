"""What each figure shows: from the tables of a run to a drawing."""
