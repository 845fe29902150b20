"""Every tool, by name. A workflow says which of them it offers."""

from litloop.tools import delegating, files, looping, pipeline, reading, reporting, searching, web
from litloop.tools.tool import Tool

_MODULES = (searching, reading, web, files, reporting, delegating, pipeline, looping)

TOOLS = {tool.name: tool for module in _MODULES for tool in vars(module).values() if isinstance(tool, Tool)}
