"""All compiled code. A kernel takes arrays, updates them in place and allocates nothing."""
