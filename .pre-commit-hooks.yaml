- id: chainercompat
  name: chainercompat migrate
  description: Rewrite old Chainer code so that it runs today and prints the same numbers.
  entry: chainercompat migrate
  language: python
  types_or: [python, jupyter]
  # Each process analyses the whole project, so one is quicker than several.
  require_serial: true
