"""What the step-by-step pages are made of: a package for each page, and the tables and formulas that they share."""
