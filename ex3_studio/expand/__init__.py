"""Ex3, stage 3: from a premise to an outline to prose."""
