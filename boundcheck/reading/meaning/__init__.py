"""From drafts to claims: definitions are put in, ranges are settled, kinds are inferred, and terms are built."""
