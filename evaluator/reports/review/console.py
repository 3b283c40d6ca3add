from evaluator.reports.console import document_text  # SHIM
from evaluator.reports.console import print_document as print_document  # SHIM

as_text = document_text  # SHIM
