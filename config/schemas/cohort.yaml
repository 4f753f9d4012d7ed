description: A sample table and the layers measured on its samples.
type: object
additionalProperties: false
required: [samples, layers]
properties:
  samples:
    description: The sample table, with one row per sample or patient.
    type: string
  columns:
    description: >-
      The table's column for each role. Known roles are `sample`, `patient`, `label`, `age`,
      `time`, `event`, `batch` and `tissue`; any other name can serve as a label.
    type: object
    additionalProperties: {type: [string, integer]}
    default: {}
  study:
    description: >-
      Cohorts of one study share patient ids and batch names, and cohorts of different studies do
      not. If unset, cohorts with the same sample table are one study.
    type: [string, "null"]
    default: null
  simulated:
    description: Whether the data is simulated. The report and the saved models then say so.
    type: boolean
    default: false
  layers:
    description: The layers, by name.
    type: object
    minProperties: 1
    propertyNames: {format: name}
    additionalProperties:
      description: One file of measurements.
      type: object
      additionalProperties: false
      required: [path, kind]
      properties:
        path:
          description: The file.
          type: string
        kind:
          description: What the values are.
          enum: [counts, expression, beta, segments, copy_number, values]
