"""The Messages page: belief propagation, the junction tree and mean field, each as a trace and a view of it."""
