"""PDFs and pictures of pages. PDFium and OCR run only in worker processes."""
