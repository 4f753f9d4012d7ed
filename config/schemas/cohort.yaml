description: A sample table and the layers measured on its samples.
type: object
additionalProperties: false
required: [samples]
properties:
  samples:
    description: The sample table, with one row per sample or patient.
    type: string
  columns:
    description: >-
      The table's column for each role. Known roles are `sample`, `patient`, `label`, `age`,
      `time`, `event`, `batch` and `tissue`, and for reads `fq1`, `fq2` and `bam`; any other name
      can serve as a label.
    type: object
    additionalProperties: {type: [string, integer]}
    default: {}
  sheet:
    description: The sheet of an Excel sample table. If unset, the first that holds a table.
    type: [string, "null"]
    default: null
  decimal:
    description: >-
      The sample table's decimal mark; the other mark then separates thousands. Needed only where
      the numbers leave it open, as `1,234` does.
    enum: [".", ",", null]
    default: null
  time_unit:
    description: The unit of `time`. If unset, the unit in the column's name, or else days.
    enum: [days, weeks, months, years, null]
    default: null
  age_unit:
    description: The unit of `age`. If unset, the unit in the column's name, or else years.
    enum: [days, weeks, months, years, null]
    default: null
  recode:
    description: >-
      New names for values, by role, such as `{label: {Good: Favorable}}`. Null makes a value
      missing.
    type: object
    additionalProperties:
      type: object
      additionalProperties: {type: [string, number, boolean, "null"]}
    default: {}
  where:
    description: >-
      Keep only the rows that have one of these values in each of these columns. Both are as the
      file has them; null stands for missing.
    type: object
    additionalProperties:
      type: [array, string, number, boolean, "null"]
      items: {type: [string, number, boolean, "null"]}
      minItems: 1
    default: {}
  exclude:
    description: Leave out the rows that have one of these values in any of these columns.
    type: object
    additionalProperties:
      type: [array, string, number, boolean, "null"]
      items: {type: [string, number, boolean, "null"]}
    default: {}
  id_pattern:
    description: >-
      A regular expression whose first group is the part of a sample id that joins the files. Rows
      whose id does not match are left out.
    type: [string, "null"]
    default: null
  one_per_patient:
    description: Keep one sample of each patient, the one with the most layers, then the first by id.
    type: boolean
    default: false
  study:
    description: >-
      Cohorts of one study share patient ids and batch names, and cohorts with different names here
      do not. If unset, cohorts with the same sample table are one study.
    type: [string, "null"]
    default: null
  simulated:
    description: Whether the data is simulated. The report and the saved models then say so.
    type: boolean
    default: false
  layers:
    description: The layers, by name. Reads add the layer `kmers`.
    type: object
    default: {}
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
          enum: [counts, expression, beta, segments, copy_number, kmers, values]
        gene_map:
          description: A table of feature ids and their gene symbols, such as a Xena probeMap.
          type: [string, "null"]
          default: null
        id_column:
          description: >-
            The column of ids: of features if samples are columns, and otherwise of samples. If
            unset, it is found.
          type: [string, integer, "null"]
          default: null
        batch:
          description: The sample table's column of this layer's batches. If unset, the `batch` role.
          type: [string, integer, "null"]
          default: null
        depth:
          description: A table of samples and their total counts, for a panel or a k-mer matrix.
          type: [string, "null"]
          default: null
        sample_names:
          description: A file that names the columns of a matrix with no header, one name a line.
          type: [string, "null"]
          default: null
        samples_in:
          description: Where the samples are. Needed only if their ids are found on both axes.
          enum: [rows, columns, null]
          default: null
        annotations:
          description: Rows or columns that are no features, besides those that are recognised.
          type: array
          items: {type: [string, integer]}
          default: []
        keep:
          description: Features to keep although they look like facts about the samples.
          type: array
          items: {type: [string, integer]}
          default: []
        genome:
          description: The genome build of segments.
          enum: [hg19, hg38]
          default: hg19
        sheet:
          description: The sheet of an Excel file. If unset, the first that holds a table.
          type: [string, "null"]
          default: null
        decimal:
          description: The file's decimal mark. Needed only where the numbers leave it open.
          enum: [".", ",", null]
          default: null
