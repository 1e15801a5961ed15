"""SRL learned from QA-SRL: the three methods of QuASE's Appendix C.2.

The paper gives neither its rules, constraints, rounds nor weights; those here are the project's own.
"""
