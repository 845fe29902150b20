- id: litloop-check
  name: litloop check
  description: Audit the references, quotes and numbers of manuscripts and bibliographies.
  entry: litloop check
  language: python
  files: \.(md|markdown|qmd|Rmd|tex|docx|bib)$
  require_serial: true
