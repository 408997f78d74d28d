# The worker images and the Flex Template's launcher. Build from the repository's root:
#   docker build --file deploy/Dockerfile --target cpu|gpu|template .
# Workers must have the launcher's Python minor version and Beam version.

FROM python:3.11.11-slim-bookworm AS base
COPY --from=apache/beam_python3.11_sdk:2.78.0 /opt/apache/beam /opt/apache/beam
# The cores belong to Beam's worker processes, one each.
ENV OMP_NUM_THREADS=1 OPENBLAS_NUM_THREADS=1 MKL_NUM_THREADS=1 RAYON_NUM_THREADS=1 \
    PIP_NO_CACHE_DIR=1 SKE_CACHE=/tmp/ske
WORKDIR /opt/ske/source
COPY constraints.txt ./
ENTRYPOINT ["/opt/apache/beam/boot"]

FROM base AS cpu
RUN pip install --constraint constraints.txt --no-deps --index-url https://download.pytorch.org/whl/cpu torch
COPY . .
RUN sh deploy/install.sh /opt/ske

# No driver goes into the image: Dataflow installs one and mounts it at /usr/local/nvidia. The CUDA 12 build of torch
# runs on drivers from 525 on, which is what Dataflow promises for the L4.
FROM base AS gpu
ENV LD_LIBRARY_PATH=/usr/local/nvidia/lib64
RUN pip install --constraint constraints.txt --index-url https://download.pytorch.org/whl/cu126 \
    --extra-index-url https://pypi.org/simple torch
COPY . .
RUN sh deploy/install.sh /opt/ske

FROM cpu AS template
COPY --from=gcr.io/dataflow-templates-base/python311-template-launcher-base:20230622_RC00 \
    /opt/google/dataflow/python_template_launcher /opt/google/dataflow/python_template_launcher
ENV FLEX_TEMPLATE_PYTHON_PY_FILE=/opt/ske/source/deploy/template/main.py
ENTRYPOINT ["/opt/google/dataflow/python_template_launcher"]
