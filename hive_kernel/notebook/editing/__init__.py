"""What an editor asks about HiveQL: completion, help, where a statement ends, and highlighting."""
