"""What an import accepts. Each limit is well above real use, and is stated in docs/files.md."""

MEGABYTE = 1024 * 1024
FILE_BYTES = 200 * MEGABYTE
UNPACKED_BYTES = 500 * MEGABYTE
SHEET_CELLS = 20_000_000
COLUMNS = 500
CELL_CHARACTERS = 200_000
NAME_CHARACTERS = 200
JSON_DEPTH = 32
