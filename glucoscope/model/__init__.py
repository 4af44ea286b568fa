"""What the data are: records, trials, periods, units and clinical limits."""
