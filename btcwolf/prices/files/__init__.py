"""Price files as people download and save them."""
