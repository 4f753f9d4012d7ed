channels:
  - conda-forge
dependencies:
  - python=3.11
  - altair>=6
  - jinja2>=3.1
  - joblib>=1.4
  - jsonschema>=4.20
  - numpy>=2
  - pandas=2.3
  - pyarrow>=20
  - python-calamine>=0.12
  - pyyaml>=6
  - scikit-learn=1.9
  - scipy>=1.15
  - threadpoolctl>=3.5
  - vl-convert-python>=1.8
  - pip
  - pip:
      - bioframe>=0.8  # not on conda-forge
