"""A document as a PDF. `document.render_pdf` is the entry point."""
