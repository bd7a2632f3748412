"""Cuts a document into statements by its layout: blocks, headings, tables, ids and struck text."""
