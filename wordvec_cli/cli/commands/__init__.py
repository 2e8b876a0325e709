"""One module for each verb: parse, call the library, print.

Each imports the library inside its function, so that a command pays only for what it uses.
"""
