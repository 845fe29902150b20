"""Running a model. The only package that imports pydantic-ai."""
