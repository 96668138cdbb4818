"""From documents to quoted findings and a cited brief."""
