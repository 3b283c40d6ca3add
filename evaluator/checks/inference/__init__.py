"""Loading and calling the local models. The methods that use them are in `checks/local/`."""
