"""What an editor asks about HiveQL: completion, help, and where a statement ends."""
