"""A source, an encoder and a task for quase. The sample files are synthetic and model-labelled."""
