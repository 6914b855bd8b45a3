"""The steps of scripts/build_english_models.py."""
