"""The PDFs: a run's report, and those of `analyze`, `compare` and `similarity`."""

from evaluator.core.extras import import_without

# Extras bring these two along, and fpdf would load them for signatures and LZW, which we do not use.
import_without("fpdf", "numpy", "cryptography")
