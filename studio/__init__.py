"""`pellucid studio`: a local page for making an exhibition. It edits the files and runs the commands that a user would.

`files` reads and changes a folder's files, `jobs` runs commands, and `preview` draws pieces in worker processes. A
`Session` holds one of each. `pages` and `widgets` are the interface, which `server` serves behind `guard`.
"""
