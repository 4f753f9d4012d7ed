description: A leukoflow config. Paths are relative to the working directory.
type: object
additionalProperties: false
required: [cohorts]
properties:
  results:
    description: The directory for all results and logs.
    type: string
    format: directory
    default: results
  seed:
    description: The seed of the folds and the bootstrap.
    type: integer
    minimum: 0
    default: 1
  threads:
    description: The most cores that a fit, merge or selection uses. Results do not depend on it.
    type: integer
    minimum: 1
    default: 5
  simulate:
    description: Write a simulated study with planted truth, as the demo does.
    type: [object, "null"]
    additionalProperties: false
    default: null
    properties:
      directory:
        description: Where the simulated files go. Cohorts read from there count as simulated.
        type: string
        format: directory
        default: results/simulated
      patients:
        description: Patients in the training cohort. The test cohort has half as many.
        type: integer
        minimum: 30
        default: 120
      read_samples:
        description: Samples in the cohort of reads.
        type: integer
        minimum: 2
        default: 12
  cohorts:
    description: The cohorts, by name.
    type: object
    minProperties: 1
    propertyNames: {format: name}
    additionalProperties: {$ref: cohort.yaml}
  kmers:
    description: How reads are counted.
    type: object
    additionalProperties: false
    default: {}
    properties:
      engine:
        description: The counter. Both give the same counts; `kmtricks` needs that program.
        enum: [builtin, kmtricks]
        default: builtin
      k:
        description: The k-mers' length.
        type: integer
        minimum: 1
        maximum: 31
        default: 31
      min_abundance:
        description: A k-mer seen fewer times than this in a sample counts as absent there.
        type: integer
        minimum: 1
        default: 4
      min_recurrence:
        description: >-
          Keep k-mers that this many samples have: a share if below 1, else a count. Selection
          applies it to each training set.
        type: number
        minimum: 0
        default: 0.05
      threads:
        description: Cores per sample. While samples outnumber cores, one each is quickest.
        type: integer
        minimum: 1
        default: 1
      mem_mb:
        description: The memory of a counting job, whatever the sample's size.
        type: integer
        minimum: 400
        default: 2000
      scratch:
        description: The folder that counting spills to; if unset, the one that the counts go to.
        type: [string, "null"]
        default: null
  analyses:
    description: The classification analyses, by name.
    type: object
    propertyNames: {format: name}
    additionalProperties: {$ref: analysis.yaml}
    default: {}
  report:
    description: Settings of the report. Editing them reruns the report alone.
    type: object
    additionalProperties: false
    default: {}
    properties:
      title:
        description: The page's title.
        type: string
        default: leukoflow report
      top_features:
        description: How many features to list for each method.
        type: integer
        minimum: 1
        default: 20
