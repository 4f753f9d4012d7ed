"""Steps that clean a layer, each fitted on training samples only."""
