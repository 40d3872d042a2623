"""Tells the binary what code a call ran, and what its conditions saw.

A traced call runs a rewritten copy of the user's functions. Any other call runs them untouched.
"""

from ._tracer import Tracer

__all__ = ["Tracer"]
