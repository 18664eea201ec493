"""Looking into a template: explaining its values, noticing drift, listing its changes and exporting its rules."""
