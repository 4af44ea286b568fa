"""Connected Nightscout sites: the only thing outside this computer that Glucoscope ever contacts."""
