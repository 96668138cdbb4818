"""Readers of DOCX, XLSX and PPTX, straight from their XML."""
