description: One question, asked of one set of patients.
type: object
additionalProperties: false
required: [train]
properties:
  train:
    description: The training cohort, or a list to pool. Pooled cohorts count as batches.
    type: [string, array]
    items: {type: string}
    minItems: 1
    uniqueItems: true
  test:
    description: Cohorts to score with the saved models. Several are scored apart and pooled.
    type: [string, array]
    items: {type: string}
    uniqueItems: true
    default: []
  layers:
    description: >-
      The layers to use; if unset, all that the training cohorts share. A sample that lacks one of
      them is left out, so that every method sees the same patients.
    type: [array, "null"]
    items: {type: string}
    minItems: 1
    uniqueItems: true
    default: null
  features:
    description: >-
      `all`; `shared`, for those that the test cohorts have too; or a file with one feature id or
      gene symbol on each line. A list made from these patients' labels would leak.
    type: string
    default: all
  label:
    description: The role, from the cohort's `columns`, that holds the label.
    type: string
    default: label
  classes:
    description: >-
      Each class and its label values. Unlisted values are left out, and counted. If unset, each
      value is a class, in alphabetical order. Of two classes the last is positive.
    type: [object, "null"]
    minProperties: 2
    propertyNames: {minLength: 1}
    additionalProperties:
      type: [array, string, number, boolean]
      items: {type: [string, number, boolean]}
      minItems: 1
    default: null
  methods:
    description: >-
      The methods to compare, each as `SELECTOR+MODEL` or as a map. The report leads with the first.
    type: array
    minItems: 1
    default: [ccars+svm]
    items:
      type: [string, object]
      additionalProperties: false
      properties:
        name:
          description: The method's name in results; if unset, `SELECTOR+MODEL`.
          type: [string, "null"]
          format: name
          default: null
        selector:
          description: The feature selector.
          type: string
          default: none
        model:
          description: The classifier.
          type: string
          default: svm
        layers:
          description: The layers that this method uses; if unset, all of the analysis'.
          type: [array, "null"]
          items: {type: string}
          minItems: 1
          uniqueItems: true
          default: null
        grid:
          description: Values to tune over, replacing the default of each setting named here.
          type: object
          default: {}
  cv:
    description: The nested cross-validation. Folds are stratified, and keep a patient together.
    type: object
    additionalProperties: false
    default: {}
    properties:
      outer:
        description: Outer folds, which measure performance. Not used with `folds`.
        type: integer
        minimum: 2
        default: 5
      inner:
        description: Inner folds, which tune and calibrate.
        type: integer
        minimum: 2
        default: 5
      repeats:
        description: Repeats with new folds; if unset, 1, or every column of `folds`.
        type: [integer, "null"]
        minimum: 1
        default: null
      folds:
        description: A file of outer folds, with `sample` and one column of fold numbers per repeat.
        type: [string, "null"]
        default: null
  preprocess:
    description: Steps fitted on each training set, layer by layer.
    type: object
    additionalProperties: false
    default: {}
    properties:
      max_missing:
        description: Drop features missing in more than this share of the training samples.
        type: number
        minimum: 0
        exclusiveMaximum: 1
        default: 0.2
      combat:
        description: Correct batches with ComBat, where a layer has two or more.
        type: boolean
        default: true
      min_variance:
        description: Drop features whose variance, before scaling, is not above this.
        type: number
        minimum: 0
        default: 0
      max_features:
        description: >-
          Keep this many of each layer's most variable features. `null` keeps all; a map gives a
          number per layer, and keeps all of an unnamed layer.
        type: [integer, object, "null"]
        minimum: 1
        additionalProperties: {type: integer, minimum: 1}
        default: 8000
      max_bin_correlation:
        description: >-
          In a layer of segments, a bin that correlates above this with the last one kept is
          dropped. 1 keeps all.
        type: number
        minimum: 0
        maximum: 1
        default: 0.95
      scaling:
        description: Scale each feature to the range 0 to 1, or to mean 0 and SD 1.
        enum: [minmax, zscore]
        default: minmax
  kmer_selection:
    description: How each training set picks its k-mers, each class against the rest.
    type: object
    additionalProperties: false
    default: {}
    properties:
      rule:
        description: A rank test on counts thinned to one depth, or the paper's filters on raw counts.
        enum: [rank, paper]
        default: rank
      max_kmers:
        description: The most k-mers in a list. The classes share them equally.
        type: integer
        minimum: 2
        maximum: 200000
        default: 8000
      min_presence:
        description: For `paper`, the share of a class, or of the rest, that must have the k-mer.
        type: number
        minimum: 0
        maximum: 1
        default: 0.7
      min_variation:
        description: For `paper`, the least coefficient of variation of the two trimmed means.
        type: number
        minimum: 0
        maximum: 1
        default: 1
  bootstrap:
    description: Resamples of the patients behind each 95% interval.
    type: integer
    minimum: 100
    default: 1000
