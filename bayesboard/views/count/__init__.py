"""The Count page: satisfiability, DPLL beside dynamic programming, and uniform draws."""
