from evaluator.reports.findings import find_findings  # SHIM
from evaluator.reports.scores import change_text as change_text  # SHIM
from evaluator.reports.wording import headline as headline  # SHIM
from evaluator.reports.wording import notes as notes  # SHIM
from evaluator.reports.wording import run_facts as run_facts  # SHIM

findings = find_findings  # SHIM
