"""Whether a step follows, and if not, whether that is evidence of a slip. Only the kernel makes a proof or a witness."""
