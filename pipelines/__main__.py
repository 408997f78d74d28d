"""`python -m pipelines` is `ske`, for launchers such as `torchrun -m`."""

from pipelines.cli import run

if __name__ == "__main__":
    run()
