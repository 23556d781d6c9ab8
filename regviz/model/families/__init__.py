"""Model families: sets of linear models indexed by one hyperparameter.

To add a family, implement `protocol.ModelFamily` in a new module and list it in `registry`.
"""
