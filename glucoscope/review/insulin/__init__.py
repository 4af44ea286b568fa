"""What was taken, and what a pump gave. All of it describes, and none of it advises."""
