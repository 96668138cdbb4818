"""OpenDocument: text documents, spreadsheets and presentations."""
