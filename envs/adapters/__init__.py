"""A thin adapter for each library, all over one `Batch`."""
