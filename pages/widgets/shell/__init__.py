"""What stands around every page: the gate, sign-in, roles and the look."""
