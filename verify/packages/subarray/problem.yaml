# The largest sum of a stretch of one or more numbers. No test has only negative ones.
name: Largest stretch
