"""The facts of a whole project: what each expression may be, and what each call may run.

Every function is interpreted over sets of abstract values until nothing grows. Local names follow
the flow of control; parameters, attributes and results pool everything that the project gives them.

`facts` is the way in. From the bottom up, the modules are:

- `scopes`, which indexes a file, and `solver`, which runs tasks until a fixed point;
- the abstract values: `values`, `kinds`, `containers`, `varargs`, `externals`, `definitions` and
  `modules`, with `widening` to keep their sets small;
- `models`, which says what library calls give, and `operators`, what arithmetic gives;
- the interpreter: `bindings`, `expressions` and `statements`, each built on the one before, with an
  `environment` of local names and the `project_state` that all scopes share.
"""
