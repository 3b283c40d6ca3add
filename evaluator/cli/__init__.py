"""The chatbot-eval command."""
