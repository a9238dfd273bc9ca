"""A plan, or two side by side: as static HTML, as a widget, and as a page of its own."""
