"""Each command's options and help. Only Click is imported here, so that --help is instant."""
