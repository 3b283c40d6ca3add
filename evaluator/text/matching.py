from evaluator.text.visible import fold as fold  # SHIM
from evaluator.text.visible import plain as plain  # SHIM
