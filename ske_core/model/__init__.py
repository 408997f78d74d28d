"""The span model of Mu et al.: its settings, inputs, network, folders and runtimes."""
