"""Records from CSV and XLSX files, as registrars and spreadsheets save them."""
