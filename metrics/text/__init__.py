"""Reading text: words, sentences, figures and Markdown."""
