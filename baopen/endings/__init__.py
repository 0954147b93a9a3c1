"""Endings with all hands open. `search` is the kernel, `solver` drives it, and `typed` reads one."""
