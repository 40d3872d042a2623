"""Python loads this before a server whose calls are only watched."""

import importlib.machinery
import importlib.util
import os
import sys

from md_gate._trace._server import trace_server

# It hides any other module of its name, which the server may need.
others = [it for it in sys.path if it != os.path.dirname(__file__)]
if hidden := importlib.machinery.PathFinder.find_spec("sitecustomize", others):
    assert hidden.loader is not None
    hidden.loader.exec_module(importlib.util.module_from_spec(hidden))
trace_server()
