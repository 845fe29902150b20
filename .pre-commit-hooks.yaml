- id: litloop-check
  name: litloop check
  description: Audit the references of manuscripts and bibliographies.
  entry: litloop check
  language: python
  files: \.(md|markdown|qmd|Rmd|tex|docx|bib)$
  exclude: (^|/)(README|CHANGELOG|CONTRIBUTING)[^/]*$
  require_serial: true
