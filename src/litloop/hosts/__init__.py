"""Adapters for DeepSeek Harness, Claude Code, Codex and MCP clients. They hold no rules."""
