"""People's verdicts on answers, and measuring the scorers against them."""
