"""Every prompt, as a template in each language, and the one builder that fills them in."""
