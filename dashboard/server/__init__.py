"""The server around the pages: guards, workspaces, uploads and background jobs."""
