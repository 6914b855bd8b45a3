"""A fine-tuned Hugging Face encoder. Only `network` and `fine_tuning` import PyTorch."""
