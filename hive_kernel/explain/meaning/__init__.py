"""What a plan means: for each operator its real columns, its SQL, and a sentence."""
