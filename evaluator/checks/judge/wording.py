from evaluator.llm.messages import quote_untrusted  # SHIM

quoted = quote_untrusted  # SHIM
