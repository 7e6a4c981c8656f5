"""What runs behind the pages: the data store, the cache, jobs and routes."""
