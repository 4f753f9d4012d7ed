# The registry of selectors and models. Each is a list of steps; a step names its estimator and the
# grid keys that it takes. A key's schema describes one value, and its default is the list of values
# to tune over. `parameter` is the estimator's name for the key, where that differs.
shared:  # anchors for the entries below
  - &cca_grid
    shrinkage:
      description: >-
        How far each layer's covariance is shrunk towards a multiple of the identity, which that
        layer's own variance sets. A map such as `{rna: 0.3, cnv: 0.9}` gives each layer a value.
      type: [number, object]
      exclusiveMinimum: 0
      maximum: 1
      additionalProperties: {type: number, exclusiveMinimum: 0, maximum: 1}
      default: [0.25, 0.75]
    n_components:
      description: Canonical components per pair of layers.
      type: integer
      minimum: 1
      default: [5, 10]
    min_loading:
      description: Drop features whose largest absolute loading is below this.
      type: number
      minimum: 0
      maximum: 1
      default: [0]
  - &n_features
    description: How many features to keep.
    type: integer
    minimum: 1
    default: [50, 100, 250, 500, 1000]
  - &rfe
    name: rfe
    estimator: leukoflow.selection.rfe:KernelRFE
    grid:
      n_features: *n_features
      rfe_step:
        parameter: step
        description: The share of the remaining features that each round removes.
        type: number
        exclusiveMinimum: 0
        exclusiveMaximum: 1
        default: [0.2, 0.5]
      rfe_kernel:
        parameter: kernel
        description: Rank by the RBF SVM's objective, or by a linear SVM's weights.
        enum: [rbf, linear]
        default: [rbf]
      rfe_C:
        parameter: C
        description: The penalty of the SVM that ranks.
        type: number
        exclusiveMinimum: 0
        default: [1]
      rfe_gamma:
        parameter: gamma
        description: The kernel coefficient of the SVM that ranks, in the unit of `gamma`.
        type: number
        exclusiveMinimum: 0
        default: [0.3]

selectors:
  none: []
  ccars:
    - name: cca
      estimator: leukoflow.selection.cca:CCASelector
      min_layers: 2
      grid:
        <<: *cca_grid
        top_loadings:
          parameter: n_features
          description: How many features, over all layers, go on from CCA to the elimination.
          type: integer
          minimum: 1
          default: [1500, 3000]
    - *rfe
  cca:
    - name: cca
      estimator: leukoflow.selection.cca:CCASelector
      min_layers: 2
      grid: {<<: *cca_grid, n_features: *n_features}
  rfe: [*rfe]
  pca:
    - name: pca
      estimator: leukoflow.selection.pca:GramPCA
      grid:
        n_features:
          <<: *n_features
          description: How many principal components to keep.
          default: [5, 10, 25, 50, 100]
  lasso:
    - name: lasso
      estimator: leukoflow.selection.lasso:LassoSelector
      grid:
        n_features: *n_features
        penalty:
          description: The L1 penalty, as a share of the least that would keep no feature.
          type: number
          exclusiveMinimum: 0
          exclusiveMaximum: 1
          default: [0.5, 0.2]

models:
  svm:
    - name: svm
      estimator: leukoflow.models.svm:RbfSVM
      grid:
        C:
          description: The penalty on margin violations.
          type: number
          exclusiveMinimum: 0
          default: [1, 10]
        gamma:
          description: The kernel coefficient, in units of one over the features' total variance.
          type: number
          exclusiveMinimum: 0
          default: [0.1, 0.3, 1]
