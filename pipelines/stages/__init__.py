"""The Beam stages. They move descriptors and tallies between the tasks of `pipelines.work`, never documents."""
