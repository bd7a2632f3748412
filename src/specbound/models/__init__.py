"""Language models and the sentence encoder: choosing, fetching and starting them."""
