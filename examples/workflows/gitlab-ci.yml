# For .gitlab-ci.yml. Set BOT_URL among the project's CI/CD variables.
chatbot:
  image:
    name: ghcr.io/OWNER/chatbot-evaluator:0.1.0
    entrypoint: [""]
  variables:
    CHATBOT_EVAL_GATEWAY: "off"
  rules:
    - if: $CI_PIPELINE_SOURCE == "merge_request_event"
    - if: $CI_COMMIT_BRANCH == $CI_DEFAULT_BRANCH
  script:
    # The baseline is this job's artifact from the default branch's last successful pipeline.
    # The job's token may fetch it on Premium and Ultimate; without it, the thresholds decide.
    - |
      if python -c '
      import httpx, os, pathlib
      url = "{CI_API_V4_URL}/projects/{CI_PROJECT_ID}/jobs/artifacts/{CI_DEFAULT_BRANCH}/download".format(**os.environ)
      query = {"job": os.environ["CI_JOB_NAME"], "job_token": os.environ["CI_JOB_TOKEN"]}
      reply = httpx.get(url, params=query, follow_redirects=True, timeout=60)
      if not reply.is_success:
          raise SystemExit(f"No baseline: HTTP {reply.status_code}")
      pathlib.Path("baseline.zip").write_bytes(reply.content)
      '; then set -- --baseline baseline.zip; fi
    - chatbot-eval run --output chatbot-eval-results "$@"
  artifacts:
    when: always
    expose_as: Chatbot report
    paths: [chatbot-eval-results/]
    reports:
      junit: chatbot-eval-results/junit.xml
