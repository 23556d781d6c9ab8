"""Class lists in, and answer keys and question banks out."""
