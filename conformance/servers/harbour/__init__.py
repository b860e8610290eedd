"""The one model that the Django admin manages in the checks."""
