# The runner builds this with a plain `docker build`: no build arguments, and perhaps no BuildKit.
ARG BASE=debian:bookworm-slim
FROM ${BASE}

# Playwright's driver needs libatomic1.
RUN apt-get update \
    && apt-get install -y --no-install-recommends \
        ca-certificates python3 python3-venv chromium-headless-shell libatomic1 \
        fonts-dejavu-core fonts-noto-color-emoji fonts-wqy-microhei \
    && rm -rf /var/lib/apt/lists/*

# The runner mounts its own HOME, so nothing may be installed there.
ENV PATH=/opt/venv/bin:$PATH \
    HF_HOME=/opt/models \
    HF_HUB_DISABLE_TELEMETRY=1 \
    DEEPEVAL_TELEMETRY_OPT_OUT=1 \
    PIP_DISABLE_PIP_VERSION_CHECK=1 \
    PIP_NO_CACHE_DIR=1 \
    PYTHONUNBUFFERED=1

# The dependencies and the models come before the code, which changes far more often.
COPY pyproject.toml requirements.lock /opt/action/
COPY scripts/install_torch.sh /opt/action/scripts/
RUN python3 -m venv /opt/venv \
    && cd /opt/action \
    && sh scripts/install_torch.sh python \
    && python -c "import tomllib; p = tomllib.load(open('pyproject.toml', 'rb'))['project']; \
extras = p['optional-dependencies']; \
print(*p['dependencies'], *extras['browser'], *extras['judge'], *extras['local'], sep='\n')" > /tmp/wanted.txt \
    && pip install -c requirements.lock -r /tmp/wanted.txt \
    && rm /tmp/wanted.txt \
    && python -m playwright --version

COPY evaluator/core/errors.py evaluator/core/text.py /opt/action/evaluator/core/
COPY evaluator/checks/local/models.py /opt/action/evaluator/checks/local/
RUN cd /opt/action && python -c "from evaluator.checks.local import models; list(map(models.load, models.ALL))"

COPY README.md LICENSE entrypoint.py /opt/action/
COPY evaluator /opt/action/evaluator
RUN pip install --no-deps -e /opt/action && python -m compileall -q /opt/action/evaluator

# No shell in between: dash would drop variables such as INPUT_GITHUB-TOKEN.
ENTRYPOINT ["/opt/venv/bin/python", "/opt/action/entrypoint.py"]
