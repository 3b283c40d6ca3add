def credentials_among(cookies: list[tuple[str, str]], stored: list[tuple[str, str]]) -> set[str]:  # SHIM
    from evaluator.targets.browser import secrets

    return secrets.credentials_among(cookies, stored)
