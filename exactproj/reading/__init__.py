"""What users type, pass or save, turned into a Statement. Input is parsed and never executed."""
