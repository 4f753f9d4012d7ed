if SETTINGS["simulate"]:

    rule simulate:
        """Write the simulated study."""
        output:
            expand(Path(SETTINGS["simulate"]["directory"]) / "{file}", file=SIMULATED_FILES),
        log:
            LOGS / "simulate.log",
        conda:
            ENV
        threads: 1
        resources:
            mem_mb=per_attempt(1000),
            runtime=per_attempt(5),
        params:
            settings=STAGES.simulate(),
        script:
            "../scripts/simulate.py"
