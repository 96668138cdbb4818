"""What is derived once from a document's text, and shared by every job."""
