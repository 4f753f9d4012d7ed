# For `engine: kmtricks`. Its counts are converted by the package, so the kernels are needed too.
channels:
  - conda-forge
  - bioconda
dependencies:
  - kmtricks=1.6.0
  - python=3.11
  - numba=0.68
  - numpy>=2
  - pysam>=0.22
  - python-isal>=1.6
  - xopen>=2
