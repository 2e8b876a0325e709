"""From raw text to tokens, and from tokens to ids."""
