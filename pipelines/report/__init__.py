"""A run, laid out for people: a web page and a spreadsheet."""
