"""One module for each verb: parse, call the library, print."""
