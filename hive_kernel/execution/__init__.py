"""From the operator DAG to Polars lazy frames."""
