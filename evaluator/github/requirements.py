from evaluator.github.container import install_requirements  # SHIM

install = install_requirements  # SHIM
