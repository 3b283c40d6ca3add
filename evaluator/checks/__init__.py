"""The library of checks: rules, local models and the judge."""
