"""From the positions of printed text to paragraphs, headings and tables. Pure functions."""
