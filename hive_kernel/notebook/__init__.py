"""Running a cell. The kernel and the magic both come here."""
