#!/bin/sh
# The images' install steps, kept apart so that they can be run without Docker. From the repository's root:
#   sh deploy/install.sh FOLDER_FOR_THE_MODEL
set -eu

pip install --constraint constraints.txt '.[dataflow]'
pip check
# With the model in the image, the template's launcher needs no model hub.
ske export ske-mini --output "$1/ske-mini"
