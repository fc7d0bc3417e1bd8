"""The panes. Each module or folder holds one."""
