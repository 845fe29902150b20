"""Manuscripts and bibliographies in the forms that authors have them."""
