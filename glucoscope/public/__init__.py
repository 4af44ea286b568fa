"""What `import glucoscope` gives."""
