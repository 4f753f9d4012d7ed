"""What the usual column names mean. Each pattern matches a whole `name_key`."""

import re

from leukoflow.cohorts.labels import name_key

_ID = r"_?(ids?|identifier|names?|barcode|no|nr|number|code)"

PATIENT = re.compile(
    rf"(.*_)?((patient|subject|participant|individual)({_ID})?|(case|donor|pat|pt){_ID})"
    r"|case_submitter_id|cases_submitter_id|case|donor|mrn|upn"
)
SAMPLE = re.compile(rf"(samples?|specimen)({_ID})?")
SYMBOL = re.compile(r"((gene|hugo|hgnc)_?)?symbols?|(external_)?gene_?names?|genes?")
IDENTIFIER = re.compile(
    rf"{SAMPLE.pattern}|{PATIENT.pattern}|{SYMBOL.pattern}|(.*_)?(ids?|barcode|accession(_number)?)"
    rf"|(gene|probe(_?set)?|feature|transcript|cpg|ensembl|entrez(_?gene)?|target)s?({_ID})?"
    r"|id_ref|name|x|unnamed_0|index|row_?names?|(composite_element|hybridization)_ref|"
)
# Facts about a feature, which stand beside the samples' columns.
FEATURE_FACT = re.compile(
    r"(gene_|feature_|transcript_)?(description|title|(bio)?type|(effective_)?length|width|strand)"
    r"|chr|chrom|chromosome|seqnames|(chrom_?|gene_)?(start|end|stop)(_pos(ition)?)?|pos|position"
    r"|genomic_coordinate|mapinfo|cytoband|locus_id|entrez.*|gc(_content)?|(abs_)?call(_\d+)?"
    r"|(.*_)?detection_p_?val(ue)?(_\d+)?|(min|max)_copy_number|stranded_(first|second)"
    r"|(tpm|fpkm|fpkm_uq)_unstranded|total|sum|mean|average|base_mean"
)
# The one column of values in a file that holds a single sample.
MEASUREMENT = re.compile(
    r"unstranded|copy_number|(raw_|read_|expected_)?counts?|(beta_)?values?|beta|expression|tpm|fpkm"
)
# Facts about a sample. ELN and EFS are also genes, so alone they are not listed.
SAMPLE_FACT = re.compile(
    r"(.*_)?(age|sex|gender|race|ethnicity|labels?|class|subtype|diagnosis|risk|outcome|response"
    r"|responder|survival|status|event|censored|dead|death|deceased|alive|vital|relapsed?|remission"
    r"|days|months|years|follow_?up|batch|cohort|blasts?|wbc|karyotype|cytogenetics?)(_.*)?"
    r"|(os|dfs|rfs|pfs|pfi|dss|fab|mrd)(_.*)?|(efs|eln)_.+|eln\d{2,4}|(.*_)?time(_to_.*)?"
    r"|(sample_|cancer_|disease_|tumou?r_)?(type|group|stage|grade)|target|y|condition|disease"
    r"|cancer|phenotype|category|cluster|treatment|tissue|plate|site|cent(er|re)|fold|split"
    rf"|{SAMPLE.pattern}|{PATIENT.pattern}|id|index|unnamed_0"
)


def means(meaning: re.Pattern[str], name: object) -> bool:
    """Whether a column's name has this meaning."""
    return meaning.fullmatch(name_key(name)) is not None
