"""The linked-data server. Its own process speaks HTTP; workers that it can stop read the store."""
