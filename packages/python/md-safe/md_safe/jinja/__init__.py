"""Jinja2 environments that write each value for its place. The templates stay as they are."""

from ._environment import Environment, SandboxedEnvironment

__all__ = ["Environment", "SandboxedEnvironment"]
