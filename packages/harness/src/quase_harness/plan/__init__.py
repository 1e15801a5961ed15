"""Turns a request into steps, and the finished steps into a result.

Planning reads the data, which is quick and stored, so that a bad file or setting is refused
before anything is trained.
"""
