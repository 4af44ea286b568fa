"""What a clinic keeps beside its library: accounts, the access log, invitations and files from home."""
