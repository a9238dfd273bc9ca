"""The typed operator DAG that is both run and explained, and the expressions in it."""
