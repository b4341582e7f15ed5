"""What a page shows of one answer or one solved model. Nothing here decides anything."""
