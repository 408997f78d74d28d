"""Where a pipeline runs: on local processes, on a portable runner, or on Dataflow."""
