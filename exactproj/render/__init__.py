"""Documents as text, LaTeX, Markdown, HTML and PDF. Knows no statistics."""
