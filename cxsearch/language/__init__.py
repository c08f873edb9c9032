"""The claim language. A text is parsed once, expanded for each shape, and then evaluated or encoded."""
