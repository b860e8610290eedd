//! Pure functions of a document: maps, main content, Markdown, tables and routes.
