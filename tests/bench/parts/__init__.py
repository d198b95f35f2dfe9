"""Each module here is a part of the benchmark. Its `run()` measures, and reports each figure."""
