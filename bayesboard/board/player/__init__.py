"""Playing a run: Python computes keyframes a little ahead, and the browser eases from one to the next."""
