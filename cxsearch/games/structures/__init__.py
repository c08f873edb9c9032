"""What a game's tables can be made from: resources, or a function on sets of actions."""
