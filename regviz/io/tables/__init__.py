"""Table import and export.

Import has four phases, and the user can override the result of each:

1. Cells: `sources.read_grid` splits a file into a `Grid`.
2. Layout: `layout.detect_layout` finds the orientation, the header and the data rows.
3. Column types: `table.parse_table` parses each column as numbers, dates, categories or text.
4. Roles: `roles.infer_roles` assigns the target, the features and the split, and
   `selection.select_data` applies them.
"""
