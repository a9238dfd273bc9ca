"""Stopping a statement. `docs/interrupts.md` describes how."""
