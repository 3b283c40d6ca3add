# The runner builds this with a plain `docker build`: no build arguments, and perhaps no BuildKit.
# What changes most often comes last.
ARG BASE=debian:bookworm-slim
FROM ${BASE}

# Such as BROWSERS="firefox webkit". Debian's builds lack the patches that Playwright needs.
ARG BROWSERS=

# Playwright's driver needs libatomic1. Chromium draws with a library of its own, and needs none of Mesa's.
RUN apt-get update \
    && apt-get install -y --no-install-recommends \
        ca-certificates python3 python3-venv chromium-headless-shell libatomic1 \
        fonts-dejavu-core fonts-noto-color-emoji fonts-wqy-microhei \
    && apt-get clean \
    && rm -rf /var/lib/apt/lists/* /usr/lib/chromium/libVkLayer_* \
    && if [ -z "$BROWSERS" ]; then rm -rf /usr/lib/*/dri /usr/lib/*/libLLVM* /usr/lib/*/libz3.*; fi

# The runner mounts its own HOME, so nothing may be installed there.
ENV PATH=/opt/venv/bin:$PATH \
    HF_HOME=/opt/models \
    PLAYWRIGHT_BROWSERS_PATH=/opt/browsers \
    HF_HUB_DISABLE_TELEMETRY=1 \
    DEEPEVAL_TELEMETRY_OPT_OUT=1 \
    PIP_DISABLE_PIP_VERSION_CHECK=1 \
    PIP_NO_CACHE_DIR=1 \
    PYTHONUNBUFFERED=1

# SLIM=true leaves out torch and the local models. TORCH=local takes the wheel that pip finds on disk.
ARG SLIM=false
ARG TORCH=index
COPY pyproject.toml requirements.lock /opt/action/
COPY scripts/install_torch.sh scripts/install_dependencies.sh /opt/action/scripts/
RUN python3 -m venv /opt/venv && sh /opt/action/scripts/install_dependencies.sh "$SLIM" "$TORCH"

RUN if [ -n "$BROWSERS" ]; then playwright install --with-deps $BROWSERS && rm -rf /var/lib/apt/lists/*; fi

COPY evaluator/core/errors.py evaluator/core/text.py /opt/action/evaluator/core/
COPY evaluator/checks/inference /opt/action/evaluator/checks/inference
# Only the models' compact files stay.
RUN [ "$SLIM" = true ] || (python -B -m evaluator.checks.inference.compact && rm -rf "$HF_HOME/hub" "$HF_HOME/xet")

COPY LICENSE entrypoint.py /opt/action/
COPY suites /opt/action/suites
COPY evaluator /opt/action/evaluator
RUN python -m compileall -q /opt/action/evaluator
# Fits the classifier of sentences, which every run would otherwise have to do.
RUN [ "$SLIM" = true ] || (cd /opt/action && python -m evaluator.checks.local.kinds)

# `localhost` in a spec may mean the runner. No bytecode is left beside users' steps.
ENV CHATBOT_EVAL_GATEWAY=auto \
    CHATBOT_EVAL_SLIM=$SLIM \
    PYTHONDONTWRITEBYTECODE=1

# No shell in between: dash would drop variables such as INPUT_GITHUB-TOKEN.
ENTRYPOINT ["/opt/venv/bin/python", "/opt/action/entrypoint.py"]
