"""Results and reasons as sentences. All wording of results is here, so that it can be translated."""
