"""Wrong methods, the checking of hand calculations, and exercises that expose mistakes."""
