"""The price of anarchy of all games with two actions each, as one linear program whose dual is the proof."""
