"""Work in other processes: under a cap, in a pool or on any executor, with a line of progress."""
