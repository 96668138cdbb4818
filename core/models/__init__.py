"""Chat, embed, rerank and entail: one protocol each, with local and remote behind it."""
