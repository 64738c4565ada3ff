# The Makefile's environment, with JupyterLab. The packages are those of pyproject.toml.
name: course-tutor
channels:
  - conda-forge
  - nodefaults
dependencies:
  - python=3.11
  - pip
  - jupyterlab
  - pip:
      - --constraint constraints.txt
      - --editable .[dev]
