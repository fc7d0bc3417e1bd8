"""Holidays and trading hours, as the exchange-calendars library has them."""
