#!/bin/sh
# install_dependencies.sh SLIM TORCH: prepare the image's environment for code that a later layer copies in.
set -eu
cd "$(dirname "$0")/.."
case $1 in
    true) extras="browser judge" ;;
    false) extras="browser judge local"; sh scripts/install_torch.sh python "$2" ;;
    *) echo "SLIM is '$1'. Say true or false." >&2; exit 2 ;;
esac

# shellcheck disable=SC2086
python - $extras > /tmp/wanted.txt <<'END'
import sys, tomllib
project = tomllib.load(open("pyproject.toml", "rb"))["project"]
extras = (wanted for extra in sys.argv[1:] for wanted in project["optional-dependencies"][extra])
print(*project["dependencies"], *extras, sep="\n")
END
pip install -c requirements.lock -r /tmp/wanted.txt
rm /tmp/wanted.txt
playwright --version

packages=$(python -c 'import site; print(site.getsitepackages()[0])')
if [ "$1" = false ]; then
    # Tests, headers and tools that the libraries ship with, and bytecode that only a named model could use.
    (
        cd "$packages"
        rm -rf torch/test torch/include
        find torch/bin -type f ! -name torch_shm_manager -delete
        find numpy scipy sklearn sympy networkx -type d -name tests -prune -exec rm -rf {} +
        find transformers/models sympy networkx torch/_inductor torch/testing -name '*.pyc' -delete
    )
fi

# In place of `pip install`, which would fetch a build backend after every change to the code.
pwd > "$packages/evaluator.pth"
command=$(dirname "$(command -v python)")/chatbot-eval
printf '#!%s\nfrom evaluator.cli.main import main\nmain()\n' "$(command -v python)" > "$command"
chmod +x "$command"
