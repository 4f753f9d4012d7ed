# Needs `pip install snakemake-executor-plugin-slurm`. Each rule asks for its own memory and time.
executor: slurm
jobs: 100
retries: 1  # a retry asks for twice as much
latency-wait: 60
# default-resources: {slurm_partition: PARTITION, slurm_account: ACCOUNT}
