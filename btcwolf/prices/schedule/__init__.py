"""When bars come and end: by an exchange where it is known, else as the series has had them."""
