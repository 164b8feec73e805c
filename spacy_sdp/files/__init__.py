"""Bytes to records and back: streams, lines, tables and folders."""
