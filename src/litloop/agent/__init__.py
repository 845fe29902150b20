"""Running a model. The only package that imports pydantic-ai."""

import os

# pydantic-ai would otherwise look for a new version of itself once a day.
os.environ.setdefault("PYDANTIC_AI_NO_VERSION_CHECK", "1")
os.environ.setdefault("PYDANTIC_AI_NO_BANNER", "1")
