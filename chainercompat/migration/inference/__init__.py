"""The facts of a whole project: what each expression may be, and what each call may run.

Every function is interpreted over sets of abstract values until nothing grows. Local names follow
the flow of control; parameters, attributes and results pool everything that the project gives them.
"""
