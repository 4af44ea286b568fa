"""From a pump's rows to the basal that it delivered."""
