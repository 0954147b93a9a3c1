"""The learned player: small integer networks that rank a few candidates."""
