"""What a worker does with one unit of work. Nothing here imports Beam; each task can be repeated without harm."""
