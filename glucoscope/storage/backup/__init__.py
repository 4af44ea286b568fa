"""Backing up a home, and restoring one."""
